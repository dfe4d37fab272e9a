# Stands in for the pipe, which Godot 3 does not have. run.py is at the other end.
extends Reference

var _socket := StreamPeerTCP.new()


func _init(port: int) -> void:
	_socket.connect_to_host("127.0.0.1", port)
	while _socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(5)
	_socket.set_no_delay(true)


func send(request: Dictionary) -> Dictionary:
	_socket.put_data((to_json(request) + "\n").to_utf8())
	return parse_json(_socket.get_utf8_string())


func close() -> void:
	_socket.disconnect_from_host()
