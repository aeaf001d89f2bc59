-- The configuration that the tests and the screenshots run with: the documented two lines.
vim.opt.runtimepath:append(vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1).source:sub(2)))))
require("energy_ls").setup()
