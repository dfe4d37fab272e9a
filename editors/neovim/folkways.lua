-- Folkways for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.

vim.filetype.add({ extension = { kb = 'folkways', rhai = 'rhai' } })

vim.api.nvim_create_autocmd('FileType', {
  group = vim.api.nvim_create_augroup('folkways', {}),
  pattern = 'folkways',
  command = [[setlocal commentstring=#\ %s comments=:# expandtab shiftwidth=2 softtabstop=2]],
})

-- The nearest folder above a file that has knowledge bases, in `kb` or beside the file.
local function project_of(file)
  local function has_kbs(folder)
    for name in vim.fs.dir(folder) do
      if vim.endswith(name, '.kb') then
        return true
      end
    end
    return false
  end
  for folder in vim.fs.parents(file) do
    if vim.fn.isdirectory(vim.fs.joinpath(folder, 'kb')) == 1 then
      return folder
    end
  end
  local beside = vim.fs.dirname(file)
  return has_kbs(beside) and beside or nil
end

vim.lsp.config('folkways', {
  cmd = { 'folkways', 'lsp' },
  filetypes = { 'folkways', 'yaml', 'rhai' },
  root_dir = function(buffer, start)
    local file = vim.api.nvim_buf_get_name(buffer)
    local root = project_of(file)
    -- Other tools have YAML and Rhai files too.
    if root or vim.bo[buffer].filetype == 'folkways' then
      start(root or vim.fs.dirname(file))
    end
  end,
  -- One server takes any number of projects, and only it knows its copies of the built-in files.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
})
vim.lsp.enable('folkways')
