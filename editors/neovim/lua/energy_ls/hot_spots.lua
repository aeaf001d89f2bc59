-- The project's costliest methods, frame code first, as a quickfix list.
local M = {}

local function to_item(spot, encoding)
  local item = vim.lsp.util.locations_to_items({ spot.location }, encoding)[1]
  return { filename = item.filename, lnum = item.lnum, col = item.col, text = spot.name, user_data = spot.label }
end

--- The usual lines start with a path, which in Java pushes the figures off the screen.
local function to_lines(shown)
  local items = vim.fn.getqflist({ id = shown.id, items = true }).items
  local width = vim.iter(items):fold(0, function(widest, item)
    return math.max(widest, vim.fn.strdisplaywidth(item.text))
  end)
  return vim.tbl_map(function(item)
    return item.text .. (" "):rep(width - vim.fn.strdisplaywidth(item.text)) .. "  " .. item.user_data
  end, vim.list_slice(items, shown.start_idx, shown.end_idx))
end

function M.to_quickfix()
  local client = require("energy_ls.client").current()
  if not client then
    return
  end
  client:request("energy-ls/hotSpots", vim.empty_dict(), function(failure, spots)
    if failure then
      return vim.notify("energy_ls: " .. failure.message, vim.log.levels.ERROR)
    end
    local items = vim.tbl_map(function(spot)
      return to_item(spot, client.offset_encoding)
    end, spots)
    vim.fn.setqflist({}, " ", { title = "Energy hot spots", items = items, quickfixtextfunc = to_lines })
    vim.cmd("botright copen")
  end)
end

return M
