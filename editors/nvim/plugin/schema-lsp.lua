vim.api.nvim_create_user_command("SchemaLspPreview", function(command)
  require("schema-lsp.preview").open(vim.api.nvim_get_current_buf(), { below = command.smods.horizontal })
end, { bar = true, desc = "Show what the model gets and what the codec checks" })

vim.api.nvim_create_user_command("SchemaLspFixAll", function()
  require("schema-lsp.fix").on_request(require("schema-lsp.preview").current_source())
end, { bar = true, desc = "Apply all safe fixes to the schema" })

vim.api.nvim_create_user_command("SchemaLspGenerate", function()
  require("schema-lsp.generate").run(require("schema-lsp.preview").current_source())
end, { bar = true, desc = "Write the provider files that rest on this file" })

vim.api.nvim_create_autocmd("BufWritePre", {
  group = vim.api.nvim_create_augroup("schema-lsp.fix-on-save", {}),
  desc = "Apply schema-lsp's safe fixes, if that is turned on",
  callback = function(event)
    local wanted = vim.b[event.buf].schema_lsp_fix_on_save
    if wanted == nil then
      wanted = vim.g.schema_lsp_fix_on_save
    end
    if wanted == true or wanted == 1 then
      require("schema-lsp.fix").on_save(event.buf)
    end
  end,
})
