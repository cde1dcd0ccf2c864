local harness = require("harness")
local test, contains, lacks, eventually = harness.test, harness.contains, harness.lacks, harness.eventually

--- Stands in for the language's own server, and says that everything is defined on line 5.
local OTHER_SERVER = [[
  local function request(method, params, respond)
    local start = { line = 4, character = 6 }
    local results = { initialize = { capabilities = { definitionProvider = true } } }
    if method == "textDocument/definition" then
      results[method] = { uri = params.textDocument.uri, range = { start = start, ["end"] = start } }
    end
    vim.schedule(function() respond(nil, results[method]) end)
    return true, 1
  end
  local function nothing() end
  local server = { request = request, notify = nothing, is_closing = nothing, terminate = nothing }
  vim.lsp.start({ name = "other", cmd = function() return server end })
]]

--- Notes in `g:asked` what is asked of our server from now on.
local SPY = [[
  local id = vim.lsp.get_clients({ name = "schema-lsp" })[1].id
  vim.g.asked = ""
  vim.api.nvim_create_autocmd("LspRequest", { callback = function(event)
    if event.data.client_id == id then vim.g.asked = vim.g.asked .. event.data.request.method .. " " end
  end })
]]

test("Python: a finding comes and goes, with a hover", function(editor)
  editor:open("invoice.py")
  editor:expect_diagnostics({ "map-object totals" })
  editor:find("totals")
  editor:command("normal K")
  editor:expect_beside("Refused by the provider")
  editor:command([[%s/dict\[str, float\]/float/]])
  editor:expect_diagnostics({})
end)

test("Python: a quick fix edits the model", function(editor)
  editor:open("invoice.py")
  editor:expect_diagnostics({ "map-object totals" })
  editor:find("totals")
  editor:apply_first_action()
  editor:expect_diagnostics({})
  contains(editor:text(), "totals: list[")
end)

test("Python: the preview names the SDK, and follows edits", function(editor)
  editor:open("invoice.py")
  editor:run_lens(2)
  editor:expect_beside("chat.completions.parse")
  editor:command("%s/shop/store/")
  editor:expect_beside('"store"')
  editor:command("SchemaLspPreview")
  editor:expect_beside('"totals"')
end)

test("TypeScript: a quick fix mends a finding, and a save neither asks nor edits", function(editor)
  editor:open("ticket.ts")
  editor:expect_diagnostics({ "optional-property assignee" })
  editor:lua(SPY)
  editor:command("let g:schema_lsp_fix_on_save = 1 | write")
  lacks(editor:lua("return vim.g.asked"), "codeAction")
  contains(editor:saved_text("ticket.ts"), ".optional()")
  editor:find("assignee")
  editor:apply_first_action()
  editor:expect_diagnostics({})
  contains(editor:text(), "z.string().nullable()")
end)

test("jumps in code are left to the language's own server, and those in JSON are ours", function(editor)
  editor:open("invoice.py")
  assert(editor:lua("return vim.bo.tagfunc") == "", "tags were taken over")
  editor:lua(OTHER_SERVER)
  eventually(function()
    local encodings = editor:lua("return vim.tbl_map(function(c) return c.offset_encoding end, vim.lsp.get_clients())")
    assert(vim.deep_equal(encodings, { "utf-16", "utf-16" }), vim.inspect(encodings))
  end)
  editor:lua(SPY)
  editor:find("Invoice)")
  editor:lua("vim.lsp.buf.definition()")
  eventually(function()
    assert(editor:lua("return vim.fn.line('.')") == 5)
  end)
  lacks(editor:lua("return vim.g.asked"), "definition")

  editor:open("order.json")
  editor:find("address.json")
  editor:lua("vim.lsp.buf.definition()")
  eventually(function()
    contains(editor:lua("return vim.fn.expand('%')"), "address.json")
  end)
end)

test("code with no schema gets nothing", function(editor)
  editor:open("plain.py")
  editor:command("SchemaLspPreview")
  eventually(function()
    contains(editor:command("messages"), "holds no schema")
  end)
  editor:expect_diagnostics({})
end)
