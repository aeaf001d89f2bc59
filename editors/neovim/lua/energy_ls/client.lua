-- The running servers: what is shown in their buffers, and settings changed while they run.
local M = {}

M.NAME = "energy_ls"
local SECTION = "energy-ls"

--- By client id, what each server last said of its projects.
M.projects = {}

--- The current buffer's client, or else any. Says so if there is none.
function M.current()
  local client = vim.lsp.get_clients({ name = M.NAME, bufnr = 0 })[1] or vim.lsp.get_clients({ name = M.NAME })[1]
  if not client then
    vim.notify("energy_ls is not running; see :checkhealth energy_ls", vim.log.levels.WARN)
  end
  return client
end

local function is_on(client, switch)
  return vim.tbl_get(client.settings, SECTION, switch) ~= false
end

local function show_lenses(client, buffer)
  if not vim.lsp.codelens.enable then
    -- Neovim 0.11 keeps no lenses up to date by itself.
    vim.lsp.codelens.refresh({ bufnr = buffer })
  elseif is_on(client, "lenses") then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
end

function M.attached(client_id, buffer)
  local client = vim.lsp.get_client_by_id(client_id)
  if client and client.name == M.NAME then
    show_lenses(client, buffer)
    if is_on(client, "hints") then
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    end
  end
end

--- The server has caught up, and typing has paused.
function M.analysed(client_id, projects)
  M.projects[client_id] = projects
  local client = vim.lsp.get_client_by_id(client_id)
  if client and not vim.lsp.codelens.enable then
    for buffer in pairs(client.attached_buffers) do
      show_lenses(client, buffer)
    end
  end
  require("energy_ls.heat_map").refresh()
end

--- Change settings in every running server, and for those that start later.
function M.configure(settings)
  vim.lsp.config(M.NAME, { settings = { [SECTION] = settings } })
  for _, client in ipairs(vim.lsp.get_clients({ name = M.NAME })) do
    client.settings = vim.tbl_deep_extend("force", client.settings, { [SECTION] = settings })
    client:notify("workspace/didChangeConfiguration", { settings = client.settings })
    for buffer in pairs(client.attached_buffers) do
      if settings.hints or settings.lenses ~= nil then
        M.attached(client.id, buffer)
      end
    end
  end
end

function M.toggle(switch)
  local client = M.current()
  if client then
    M.configure({ [switch] = not is_on(client, switch) })
  end
end

--- With no name, offer the shipped models for the current buffer's language.
function M.choose_model(name)
  local language = vim.tbl_contains({ "xc", "c", "cpp" }, vim.bo.filetype) and "xc" or "java"
  if name ~= "" then
    local file = vim.fs.abspath(name)
    return M.configure({ [language] = { model = vim.fn.filereadable(file) == 1 and file or name } })
  end
  local client = M.current()
  if not client then
    return
  end
  client:request("energy-ls/models", vim.empty_dict(), function(_, models)
    local suitable = vim.tbl_filter(function(model)
      return model.language == language
    end, models or {})
    vim.ui.select(suitable, {
      prompt = "Energy model",
      format_item = function(model)
        return ("%s: %s (%s)"):format(model.name, model.device, model.basis)
      end,
    }, function(model)
      if model then
        M.configure({ [language] = { model = model.name } })
      end
    end)
  end)
end

return M
