-- Arranges Neovim for the manual's picture; see editors/vscode/test/screenshots.ts.
vim.cmd("set number termguicolors laststatus=0 noruler scrolloff=0 signcolumn=no")
vim.cmd.colorscheme("habamax")
for _, group in ipairs({ "LspCodeLens", "LspInlayHint", "EnergyLsFigure" }) do
  vim.api.nvim_set_hl(0, group, { fg = "#9e9e9e" })
end
vim.diagnostic.config({ virtual_lines = true })

vim.api.nvim_create_autocmd("DiagnosticChanged", {
  once = true,
  callback = vim.schedule_wrap(function()
    vim.cmd("EnergyLs heatmap")
    vim.cmd("EnergyLs hotspots")
  end),
})

vim.api.nvim_create_autocmd("FileType", {
  pattern = "qf",
  callback = vim.schedule_wrap(function()
    vim.cmd("resize 5 | setlocal nonumber syntax=OFF | wincmd p")
    vim.fn.search("Decodes")
    vim.cmd("normal! zt0")
    vim.cmd("echo ''")
  end),
})
