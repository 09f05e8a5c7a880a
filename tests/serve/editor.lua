-- Opens a file with `rave lsp`, applies the action whose title starts with $ACTION, and saves.
-- Once no diagnostic is left, it writes those that there were to $RESULT.
local published = {}
local client = vim.lsp.start_client({
  name = "rave",
  cmd = { "rave", "lsp" },
  root_dir = vim.fn.getcwd(),
  handlers = {
    ["textDocument/publishDiagnostics"] = function(_, result)
      table.insert(published, result.diagnostics)
    end,
  },
})
vim.lsp.buf_attach_client(0, client)

local function wait_for(is_done)
  assert(vim.wait(100000, is_done, 50), "the server has not answered")
end

local function chosen_action()
  local range = published[#published][1].range
  local params = {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    range = range,
    context = { diagnostics = {} },
  }
  local answers = vim.lsp.buf_request_sync(0, "textDocument/codeAction", params, 100000)
  for _, action in ipairs(answers[client].result) do
    if vim.startswith(action.title, vim.env.ACTION) then
      return action
    end
  end
end

local is_done, why = pcall(function()
  wait_for(function() return #published > 0 end)
  local action, attempts = chosen_action(), 0
  while not action and attempts < 500 do -- a fix comes with the full check
    vim.wait(200)
    action, attempts = chosen_action(), attempts + 1
  end
  local before = published[#published]
  vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
  vim.cmd("write")
  wait_for(function() return #published[#published] == 0 end)
  vim.fn.writefile({ vim.fn.json_encode(before) }, vim.env.RESULT)
end)
if not is_done then
  io.stderr:write(tostring(why))
end
vim.cmd(is_done and "quitall!" or "cquit!")
