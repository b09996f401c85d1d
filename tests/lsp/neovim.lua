-- Edits k.ptx as a person would, after the lines of docs/editors.md have been run.
local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 5), 'timed out waiting for ' .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function session()
  vim.cmd('edit k.ptx')
  wait_for('a finding', function() return #vim.diagnostic.get(0) == 1 end)
  local found = vim.diagnostic.get(0)[1]
  assert(line(found.lnum + 1):sub(found.col + 1, found.end_col) == 'agian', vim.inspect(found))

  vim.fn.cursor(found.lnum + 1, found.col + 1)
  vim.cmd('normal! ciwagain')
  wait_for('the finding to go', function() return #vim.diagnostic.get(0) == 0 end)

  vim.lsp.buf.definition()
  wait_for('the jump', function() return line('.') == 'again:' end)

  vim.lsp.buf.rename('loop')
  wait_for('the new name', function() return line('.') == 'loop:' end)

  local format = vim.lsp.buf.format or vim.lsp.buf.formatting_sync
  format()
  vim.cmd('write')
end

local succeeded, why = pcall(session)
if not succeeded then io.stderr:write(why, '\n') end
vim.cmd(succeeded and 'quitall' or 'cquit')
