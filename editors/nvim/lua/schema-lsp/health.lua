local server = require("schema-lsp.server")

local M = {}

local function check_binary(binary)
  if vim.fn.executable(binary) == 0 then
    return vim.health.error(("`%s` was not found"):format(binary), {
      "Run `cargo install --locked --path server` in a clone of the repository.",
      "Or give its path: vim.lsp.config('schema-lsp', { cmd = { '/path/to/schema-lsp', '--stdio' } })",
    })
  end
  local run = vim.system({ binary, "--version" }, { text = true }):wait(10000)
  if run.code ~= 0 then
    return vim.health.error(("`%s --version` failed: %s"):format(binary, run.stderr))
  end
  vim.health.ok(("%s at %s"):format(vim.trim(run.stdout), vim.fn.exepath(binary)))
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = server.name })
  if #clients == 0 then
    vim.health.warn("No server is running", "Call vim.lsp.enable('schema-lsp'), and open a file with a schema.")
  end
  for _, client in ipairs(clients) do
    local buffers = vim.tbl_count(client.attached_buffers)
    vim.health.ok(("Running in %s, attached to %d buffer(s)"):format(client.root_dir or "no project", buffers))
  end
end

function M.check()
  vim.health.start(server.name)
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local command = vim.lsp.config[server.name].cmd
  if type(command) == "table" then
    check_binary(command[1])
  end
  check_clients()
end

return M
