if vim.fn.has("nvim-0.11") == 1 then
  require("energy_ls").load()
end
