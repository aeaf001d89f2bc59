-- Tints each line by its cost, and shows the figure at the window's right edge.
local M = {}

local NAMESPACE = vim.api.nvim_create_namespace("energy_ls.heat_map")
local HOT = { 255, 90, 0 }
local STRENGTHS = { 0.06, 0.12, 0.18, 0.25, 0.34 }

local is_on = false

--- Mixed into the colour scheme's background, so that text stays readable in any scheme.
local function define_highlights()
  local normal = vim.api.nvim_get_hl(0, { name = "Normal" }).bg or (vim.o.background == "dark" and 0 or 0xffffff)
  for heat, strength in ipairs(STRENGTHS) do
    local mixed = 0
    for index, shift in ipairs({ 16, 8, 0 }) do
      local channel = bit.band(bit.rshift(normal, shift), 0xff)
      mixed = mixed * 256 + math.floor(channel + (HOT[index] - channel) * strength)
    end
    vim.api.nvim_set_hl(0, "EnergyLsHeat" .. heat, { bg = mixed, default = true })
  end
  vim.api.nvim_set_hl(0, "EnergyLsFigure", { link = "Comment", default = true })
end

local function paint(buffer, lines)
  vim.api.nvim_buf_clear_namespace(buffer, NAMESPACE, 0, -1)
  for _, cost in ipairs(lines) do
    vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, cost.line, 0, {
      line_hl_group = cost.heat > 0 and "EnergyLsHeat" .. cost.heat or nil,
      virt_text = { { cost.label .. " ", "EnergyLsFigure" } },
      virt_text_pos = "eol_right_align",
      hl_mode = "combine",
      strict = false,
    })
  end
end

local function update(buffer)
  local client = vim.lsp.get_clients({ name = require("energy_ls.client").NAME, bufnr = buffer })[1]
  if not client then
    return
  end
  local tick = vim.b[buffer].changedtick
  client:request("energy-ls/lineCosts", { textDocument = { uri = vim.uri_from_bufnr(buffer) } }, function(_, costs)
    if is_on and costs and vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].changedtick == tick then
      paint(buffer, costs.lines)
    end
  end, buffer)
end

function M.refresh()
  for _, window in ipairs(is_on and vim.api.nvim_list_wins() or {}) do
    update(vim.api.nvim_win_get_buf(window))
  end
end

function M.toggle()
  is_on = not is_on
  local group = vim.api.nvim_create_augroup("energy_ls.heat_map", {})
  if is_on then
    define_highlights()
    vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = define_highlights })
    vim.api.nvim_create_autocmd("BufWinEnter", { group = group, callback = M.refresh })
    M.refresh()
  else
    for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
      paint(buffer, {})
    end
  end
end

return M
