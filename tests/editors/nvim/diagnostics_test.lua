local harness = require("harness")
local test, contains, eventually = harness.test, harness.contains, harness.eventually

local UNIQUE_ITEMS = { 'unsupported-keyword "uniqueItems": true' }

test("a diagnostic is on the right range after an emoji, and clears with an edit", function(editor)
  editor:open("emoji.json")
  editor:expect_diagnostics(UNIQUE_ITEMS)
  editor:command([[%s/"uniqueItems": true/"minItems": 1/]])
  editor:expect_diagnostics({})
end)

test("hover says who enforces a keyword", function(editor)
  editor:open("emoji.json")
  editor:find("uniqueItems")
  editor:command("normal K")
  editor:expect_beside("Left to the codec")
end)

test("a changed schema-lsp.toml is picked up", function(editor)
  editor:open_with_preview()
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
