-- Drives Neovim's own LSP client. Each line of input is a JSON list of a step's name and its
-- arguments, and each gets one line of JSON in reply. The script's argument is the user's set-up.

local messages, published = {}, {}
vim.lsp.handlers["window/showMessage"] = function(_, result)
  table.insert(messages, result.message)
end
local publish = vim.lsp.handlers["textDocument/publishDiagnostics"]
vim.lsp.handlers["textDocument/publishDiagnostics"] = function(problem, result, context)
  published[result.uri] = result.version
  return publish(problem, result, context)
end
vim.o.swapfile = false
vim.cmd("filetype on")
dofile(arg[1])

local PATIENCE = 60000
local steps = {}

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE, condition, 2), "no " .. what .. " came")
end

local function request(method, parameters)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local response = assert(client:request_sync(method, parameters, PATIENCE, vim.fn.bufnr()))
  assert(not response.err, response.err and response.err.message)
  return response.result
end

-- Puts the cursor on the first place that has this text.
local function find(text)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search("\\V" .. text, "c") > 0, "no " .. text)
end

local function actions_at(text)
  find(text)
  local parameters = vim.lsp.util.make_range_params(0, "utf-16")
  parameters.context = { diagnostics = {} }
  return request("textDocument/codeAction", parameters)
end

function steps.command(line)
  vim.api.nvim_exec2(line, { output = true })
end

-- Replaces the lines from `first` to before `last`, which count from 0.
function steps.replace(first, last, lines)
  vim.api.nvim_buf_set_lines(0, first, last, true, lines)
end

function steps.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") .. "\n"
end

-- Each as its line, its code, its severity and the text that Neovim would underline.
function steps.diagnostics()
  vim.wait(20)
  wait_for("diagnostics", function()
    return published[vim.uri_from_bufnr(0)] == vim.lsp.util.buf_versions[vim.fn.bufnr()]
  end)
  local all = vim.diagnostic.get(0)
  table.sort(all, function(one, other)
    return one.lnum < other.lnum
  end)
  return vim.tbl_map(function(it)
    local marked = vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    local severity = vim.diagnostic.severity[it.severity]
    return string.format("%d %s %s %s", it.lnum + 1, it.code, severity, marked)
  end, all)
end

function steps.actions(text)
  return vim.tbl_map(function(it)
    return it.title
  end, actions_at(text))
end

function steps.apply(text, title)
  local action = vim.iter(actions_at(text)):find(function(it)
    return it.title:find(title, 1, true)
  end)
  assert(action, "no action " .. title)
  if action.edit then
    vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
  else
    request("workspace/executeCommand", action.command)
  end
end

function steps.hover(text)
  find(text)
  local hover = request("textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"))
  return hover and hover.contents.value
end

function steps.message()
  wait_for("message", function()
    return #messages > 0
  end)
  return table.remove(messages, 1)
end

for line in io.input():lines() do
  local words = vim.json.decode(line)
  local done, result = pcall(steps[words[1]], unpack(words, 2))
  io.write(vim.json.encode({ done = done, result = result }), "\n")
  io.flush()
end
