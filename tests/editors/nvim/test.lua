-- Run by tests/editors/run, from the root of the repository and with the server on PATH.

local Editor = dofile("tests/editors/nvim/editor.lua")
local eventually = Editor.eventually

local UNIQUE_ITEMS = { 'unsupported-keyword "uniqueItems": true' }
local CLOSED = '"additionalProperties": false'
local has_failed = false

local function test(name, body)
  local editor = Editor.start()
  local passed, failure = pcall(function()
    body(editor)
    local last_error = editor:lua("return vim.v.errmsg")
    assert(last_error == "", last_error)
  end)
  editor:quit()
  io.stdout:write(passed and ("ok - %s\n"):format(name) or ("not ok - %s\n  %s\n"):format(name, failure))
  has_failed = has_failed or not passed
end

local function contains(text, part)
  assert(text:find(part, 1, true), ("expected %q in:\n%s"):format(part, text))
end

local function lacks(text, part)
  assert(not text:find(part, 1, true), ("expected no %q in:\n%s"):format(part, text))
end

local function expect_preview(editor, part)
  editor:expect_other_window(function(text)
    contains(text, part)
  end)
end

local function open_with_preview(editor)
  editor:open("emoji.json")
  editor:command("SchemaLspPreview")
  expect_preview(editor, "Residual checks (1)")
end

test("a diagnostic is on the right range after an emoji, and clears with an edit", function(editor)
  editor:open("emoji.json")
  editor:expect_diagnostics(UNIQUE_ITEMS)
  editor:command([[%s/"uniqueItems": true/"minItems": 1/]])
  editor:expect_diagnostics({})
end)

test("a quick fix edits the text", function(editor)
  editor:open("emoji.json")
  editor:expect_diagnostics(UNIQUE_ITEMS)
  editor:find("uniqueItems")
  editor:lua([[
    vim.ui.select = function(items, _, choose) choose(items[1]) end
    vim.lsp.buf.code_action()
  ]])
  editor:expect_diagnostics({})
  contains(editor:text(), "🎉🎉 é")
  contains(editor:text(), "items are unique")
end)

test(":SchemaLspFixAll fixes a schema that is not opted in", function(editor)
  editor:open("bare.json")
  editor:command("SchemaLspFixAll | write")
  contains(editor:saved_text("bare.json"), CLOSED)
  contains(editor:command("SchemaLspFixAll"), "no safe fix")
end)

test("fix on save is off until asked for, and then spares a bare schema", function(editor)
  editor:open("strict.json")
  editor:command("write")
  lacks(editor:saved_text("strict.json"), CLOSED)
  editor:command("let g:schema_lsp_fix_on_save = v:true | write")
  contains(editor:saved_text("strict.json"), CLOSED)
  editor:open("bare.json")
  editor:command("write")
  lacks(editor:saved_text("bare.json"), CLOSED)
end)

test("the fix setting opts a bare schema in to fix on save", function(editor)
  editor:lua([[vim.lsp.config("schema-lsp", { settings = { ["schema-lsp"] = { fix = { "bare.json" } } } })]])
  editor:open("bare.json")
  editor:command("let b:schema_lsp_fix_on_save = 1 | write")
  contains(editor:saved_text("bare.json"), CLOSED)
end)

test("hover says who enforces a keyword", function(editor)
  editor:open("emoji.json")
  editor:find("uniqueItems")
  editor:command("normal K")
  expect_preview(editor, "Left to the codec")
end)

test("the preview changes after an edit", function(editor)
  open_with_preview(editor)
  editor:command([[%s/"uniqueItems": true/"minItems": 7/]])
  expect_preview(editor, '"minItems": 7')
  expect_preview(editor, "Residual checks (0)")
end)

test("the preview keeps its content while the text does not parse", function(editor)
  open_with_preview(editor)
  editor:command("$delete")
  editor:expect_other_window(function(text, winbar)
    contains(winbar, "Out of date")
    contains(text, "Residual checks (1)")
  end)
  editor:command("undo")
  editor:expect_other_window(function(_, winbar)
    contains(winbar, "emoji.json  openai")
  end)
end)

test("an error that quotes the schema stays text in the winbar", function(editor)
  open_with_preview(editor)
  editor:command([[%s/"type": "string"/"$ref": "#\/%{6*7}"/]])
  editor:expect_other_window(function(_, winbar)
    contains(winbar, "%{6*7}")
  end)
end)

test("<CR> in the preview jumps to the keyword, and q closes it", function(editor)
  open_with_preview(editor)
  editor:command("wincmd l")
  editor:find("  items are unique")
  editor:command("normal \r")
  contains(editor:lua("return vim.fn.getline('.'):sub(vim.fn.col('.')):sub(1, 13)"), '"uniqueItems"')
  editor:command("wincmd l | normal q")
  assert(editor:lua("return #vim.api.nvim_list_wins()") == 1)
  open_with_preview(editor)
end)

test("the code lens opens the live preview, in YAML too", function(editor)
  editor:open("tools.yaml")
  editor:lua([[
    local client = vim.lsp.get_clients()[1]
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    client:exec_cmd(client:request_sync("textDocument/codeLens", params, 30000).result[1].command)
  ]])
  expect_preview(editor, "Provider schema of `fetch`")
  editor:command("%s/name: fetch/name: download/")
  expect_preview(editor, "Provider schema of `download`")
end)

test("a changed schema-lsp.toml is picked up", function(editor)
  open_with_preview(editor)
  editor:expect_diagnostics(UNIQUE_ITEMS)
  local config = { 'profile = "openai-fine-tuned"', "[rules]", 'unsupported-keyword = "off"' }
  vim.fn.writefile(config, editor.folder .. "/schema-lsp.toml")
  editor:expect_diagnostics({})
  editor:expect_other_window(function(_, winbar)
    contains(winbar, "openai-fine-tuned")
  end)
end)

test("package.json gets nothing", function(editor)
  editor:command("autocmd DiagnosticChanged * let g:published = v:true")
  editor:open("package.json")
  editor:command("SchemaLspPreview")
  eventually(function()
    contains(editor:command("messages"), "holds no schema")
    assert(editor:lua("return vim.g.published") == true, "the server has not published")
  end)
  editor:expect_diagnostics({})
  assert(editor:lua("return #vim.api.nvim_list_wins()") == 1)
end)

test(":checkhealth finds the server", function(editor)
  editor:open("bare.json")
  editor:command("checkhealth schema-lsp")
  eventually(function()
    contains(editor:text(), "OK schema-lsp ")
    contains(editor:text(), "attached to 1 buffer")
  end)
end)

test(":checkhealth says what to do about a missing server", function(editor)
  editor:lua([[vim.lsp.config("schema-lsp", { cmd = { "./no-such-server" } })]])
  editor:command("checkhealth schema-lsp")
  eventually(function()
    contains(editor:text(), "cargo install")
  end)
end)

test(":help finds the commands", function(editor)
  assert(vim.system({ "cp", "-R", "editors/nvim/doc", editor.folder }):wait().code == 0)
  editor:command("helptags doc | set runtimepath+=.")
  editor:command("help :SchemaLspFixAll")
  contains(editor:lua("return vim.fn.getline('.')"), "*:SchemaLspFixAll*")
end)

test("no process is left after exit", function()
  local editor = Editor.start()
  editor:open("bare.json")
  local children = editor:lua("return vim.api.nvim_get_proc_children(vim.fn.getpid())")
  editor:quit()
  assert(#children == 1, "expected one server")
  eventually(function()
    -- A container may have nobody to reap a process that has ended.
    local state = vim.system({ "ps", "-o", "stat=", "-p", tostring(children[1]) }):wait().stdout
    assert(state == "" or state:find("Z"), "the server is still running")
  end)
end)

vim.cmd.cquit({ count = has_failed and 1 or 0 })
