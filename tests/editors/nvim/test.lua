-- Run by tests/editors/run, from the root of the repository and with the server on PATH.

local FOLDER = "tests/editors/nvim"
package.path = FOLDER .. "/?.lua;" .. package.path

for _, file in ipairs(vim.fn.glob(FOLDER .. "/*_test.lua", false, true)) do
  dofile(file)
end

vim.cmd.cquit({ count = require("harness").has_failed and 1 or 0 })
