-- Drives a second Neovim, set up as a user would, in a copy of the sample workspace.

local Editor = {}
Editor.__index = Editor

local TIMEOUT_MS = 30000

--- Retries `check` until it stops raising errors.
function Editor.eventually(check)
  if not vim.wait(TIMEOUT_MS, function()
    return (pcall(check))
  end, 25) then
    check()
  end
end

function Editor.start()
  local folder = vim.fn.tempname()
  assert(vim.system({ "cp", "-R", "tests/editors/workspace", folder }):wait().code == 0)
  vim.fn.mkdir(folder .. "/.git")
  local plugin = "set runtimepath^=" .. vim.fn.fnameescape(vim.fs.abspath("editors/nvim"))
  local command = { vim.v.progpath, "--clean", "--embed", "--headless", "-n", "--cmd", plugin }
  local channel = vim.fn.jobstart(command, { rpc = true, cwd = folder })
  local editor = setmetatable({ folder = folder, channel = channel }, Editor)
  editor:lua("vim.lsp.enable('schema-lsp')")
  return editor
end

function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
end

function Editor:command(command)
  return self:lua("return vim.fn.execute(...)", command)
end

function Editor:open(name)
  self:command("edit " .. name)
  self.eventually(function()
    assert(self:lua("return #vim.lsp.get_clients({ bufnr = 0 })") == 1, "the server did not attach")
  end)
end

--- Moves the cursor to the first occurrence of `text`.
function Editor:find(text)
  assert(self:lua([[vim.cmd("1"); return vim.fn.search("\\V" .. ..., "cw")]], text) > 0, text .. " is not there")
end

function Editor:text(buffer)
  return table.concat(self:lua("return vim.api.nvim_buf_get_lines(..., 0, -1, true)", buffer or 0), "\n")
end

function Editor:saved_text(name)
  return table.concat(vim.fn.readfile(self.folder .. "/" .. name), "\n")
end

--- Waits until the diagnostics are these, each as its code and the text that it underlines.
function Editor:expect_diagnostics(expected)
  self.eventually(function()
    local actual = self:lua([[
      return vim.tbl_map(function(d)
        return d.code .. " " .. vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
      end, vim.diagnostic.get(0))
    ]])
    assert(vim.deep_equal(actual, expected), "the diagnostics are " .. vim.inspect(actual))
  end)
end

--- The text and winbar of the window beside the current one, as `check` comes to accept them.
function Editor:expect_other_window(check)
  self.eventually(function()
    local other = self:lua([[
      local window = vim.tbl_filter(function(w) return w ~= vim.fn.win_getid() end, vim.api.nvim_list_wins())[1]
      local winbar = vim.api.nvim_eval_statusline(vim.wo[window].winbar, { maxwidth = 500 }).str
      return { buffer = vim.api.nvim_win_get_buf(window), winbar = winbar }
    ]])
    check(self:text(other.buffer), other.winbar)
  end)
end

--- Waits until the window beside the current one, a preview or a hover, has this text in it.
function Editor:expect_beside(part)
  self:expect_other_window(function(text)
    assert(text:find(part, 1, true), ("expected %q in:\n%s"):format(part, text))
  end)
end

function Editor:open_with_preview()
  self:open("emoji.json")
  self:command("SchemaLspPreview")
  self:expect_beside("Residual checks (1)")
end

function Editor:apply_first_action()
  self:lua([[
    vim.ui.select = function(items, _, choose) choose(items[1]) end
    vim.lsp.buf.code_action()
  ]])
end

function Editor:run_lens(number)
  local code = [[
    local client = vim.lsp.get_clients()[1]
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    client:exec_cmd(client:request_sync("textDocument/codeLens", params, 30000).result[...].command)
  ]]
  self:lua(code, number)
end

function Editor:quit()
  pcall(vim.rpcnotify, self.channel, "nvim_command", "qall!")
  if vim.fn.jobwait({ self.channel }, TIMEOUT_MS)[1] == -1 then
    vim.fn.jobstop(self.channel)
    error("Neovim did not quit")
  end
end

return Editor
