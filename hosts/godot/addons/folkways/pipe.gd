# Carries requests to `folkways serve` over a pipe. It needs Godot 4.3 or later.
extends RefCounted

# JSON-RPC's code for a fault of the server's.
const INTERNAL_ERROR: int = -32603

var _command: String
var _process: Dictionary


# The command is looked for beside the game, and then on the PATH.
func _init(command: String = "folkways") -> void:
	var file: String = command + (".exe" if OS.has_feature("windows") else "")
	var beside: String = OS.get_executable_path().get_base_dir().path_join(file)
	_command = beside if FileAccess.file_exists(beside) else command
	_process = OS.execute_with_pipe(_command, ["serve"])


func send(request: Dictionary) -> Dictionary:
	var response: Variant = null
	if not _process.is_empty() and OS.is_process_running(_process["pid"]):
		var pipe: FileAccess = _process["stdio"]
		pipe.store_line(JSON.stringify(request))
		response = JSON.parse_string(pipe.get_line())
	if response is Dictionary:
		return response
	var message: String = "`%s serve` is not running: put it beside the game" % _command
	return {"error": {"code": INTERNAL_ERROR, "message": message}}


# The command exits when its input ends.
func close() -> void:
	if not _process.is_empty():
		_process["stdio"].close()
		_process = {}
