"""The C API through ctypes: its structs, its functions, and who frees what."""
