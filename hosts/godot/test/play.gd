# Plays the demo's morning in Godot 3, with a save and a load, and checks what comes of it.
extends SceneTree

var _demo = load("res://demo/demo.tscn").instance()
var _town = _demo.get_node("Town")


func _initialize() -> void:
	_town.link = load("res://test/socket.gd").new(int(OS.get_environment("FOLKWAYS_PORT")))
	root.add_child(_demo)


func _play(frames: int) -> void:
	for _frame in range(frames):
		for villager in _demo.get_node("Villagers").get_children():
			villager.move(0.1)
		_town.advance(0.1)


func _has_line(words: String) -> bool:
	return words in PoolStringArray(_demo.lines).join("\n")


func _is_so(condition: String) -> bool:
	return _town.request("query", {"expression": condition})["value"]


func _idle(_delta: float) -> bool:
	# First, so that a script that fails does not run again at every frame.
	quit()
	var checks := {}
	var mina = _demo.get_node("Villagers/mina")
	_play(10)
	var saved = [_town.save(), _town.now, mina.position]
	_play(10)
	checks["she walks"] = mina.position != saved[2]
	checks["a save loads"] = _town.open({"data": saved[0]}) and _town.now == saved[1]
	checks["it puts her back"] = mina.position.distance_to(saved[2]) < 0.1
	_play(1500)
	checks["she eats"] = _has_line("Mina buys") and _is_so("mina.hunger < 40")

	_town.disconnect("directed", _demo, "_on_directed")
	var solid := Spatial.new()
	root.add_child(solid)
	_town.unhost("edith")
	_demo.get_node("Villagers/edith").free()
	_town.request("command", {"play": "edith"})
	_town.host("edith", solid)
	for plot in _town.request("map")["plots"]:
		if plot["id"] == "bank":
			var corner: Vector2 = _town.to_game(plot["min"])
			solid.translation = Vector3(corner.x + 3, 5, corner.y - 3)
	checks["a node in 3D is placed"] = _town.deed("go(edith, bank)")
	checks["nothing fails"] = not _has_line("Error")
	checks["nonsense does"] = not _town.deed("fly(edith)") and _has_line("Error")

	for line in _demo.lines:
		if "Error" in line:
			print(line)
	for check in checks:
		print("ok: " if checks[check] else "FAILED: ", check)
	print("finished")
	return true
