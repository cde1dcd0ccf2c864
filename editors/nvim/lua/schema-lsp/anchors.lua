-- Where each line of a preview leads. Marks carry those places along while the source does not parse.

---@class schema-lsp.Anchors
---@field private source integer
---@field private encoding string
---@field private lines { location: lsp.Location? }[]
local Anchors = {}
Anchors.__index = Anchors

local NAMESPACE = vim.api.nvim_create_namespace("schema-lsp.anchors")

---@param source integer
---@param encoding string
function Anchors.new(source, encoding)
  return setmetatable({ source = source, encoding = encoding, lines = {} }, Anchors)
end

function Anchors:clear()
  if vim.api.nvim_buf_is_valid(self.source) then
    vim.api.nvim_buf_clear_namespace(self.source, NAMESPACE, 0, -1)
  end
end

---@private
function Anchors:source_line(row)
  return vim.api.nvim_buf_get_lines(self.source, row, row + 1, false)[1] or ""
end

---@param lines { location: lsp.Location? }[]
function Anchors:set(lines)
  self:clear()
  self.lines = lines
  local name = vim.api.nvim_buf_get_name(self.source)
  for number, line in ipairs(lines) do
    if line.location and vim.uri_to_fname(line.location.uri) == name then
      local start = line.location.range.start
      local column = vim.str_byteindex(self:source_line(start.line), self.encoding, start.character, false)
      vim.api.nvim_buf_set_extmark(self.source, NAMESPACE, start.line, column, { id = number, strict = false })
    end
  end
end

---@param number integer a line of the preview
---@return lsp.Location?
function Anchors:get(number)
  local location = self.lines[number] and self.lines[number].location
  local row, column = unpack(vim.api.nvim_buf_get_extmark_by_id(self.source, NAMESPACE, number, {}))
  if not (location and row) then
    return location
  end
  local position = { line = row, character = vim.str_utfindex(self:source_line(row), self.encoding, column, false) }
  return { uri = location.uri, range = { start = position, ["end"] = position } }
end

return Anchors
