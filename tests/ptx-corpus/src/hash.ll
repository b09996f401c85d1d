; Wide integers, linkage, an external call and a compare-and-swap loop.
@seed = internal addrspace(4) constant i64 -7046029254386353131
@collisions = weak addrspace(1) global i32 0
@name = addrspace(1) global [5 x i8] c"hash\00"

declare void @table_is_full(i32)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i64 @llvm.ctpop.i64(i64)

define internal i64 @mix(i64 %key) noinline {
  %seed = load i64, i64 addrspace(4)* @seed
  %a = zext i64 %key to i128
  %b = zext i64 %seed to i128
  %product = mul i128 %a, %b
  %shifted = lshr i128 %product, 64
  %high = trunc i128 %shifted to i64
  %bits = call i64 @llvm.ctpop.i64(i64 %key)
  %mixed = xor i64 %high, %bits
  ret i64 %mixed
}

define ptx_kernel void @insert(i64 addrspace(1)* %table, i64 %key, i32 %size) {
entry:
  %hash = call i64 @mix(i64 %key)
  %start = trunc i64 %hash to i32
  br label %probe
probe:
  %tries = phi i32 [0, %entry], [%next, %taken]
  %sum = add i32 %start, %tries
  %index = urem i32 %sum, %size
  %slot = getelementptr i64, i64 addrspace(1)* %table, i32 %index
  %swap = cmpxchg i64 addrspace(1)* %slot, i64 0, i64 %key monotonic monotonic
  %won = extractvalue {i64, i1} %swap, 1
  br i1 %won, label %done, label %taken
taken:
  %old = atomicrmw add i32 addrspace(1)* @collisions, i32 1 monotonic
  %next = add i32 %tries, 1
  %more = icmp ult i32 %next, %size
  br i1 %more, label %probe, label %full
full:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @table_is_full(i32 %thread)
  br label %done
done:
  ret void
}
