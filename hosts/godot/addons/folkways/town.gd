# A running town. Add this node to a scene, call `open`, and give it the bodies that the game moves.
#
# It keeps to what GDScript has in both Godot 3 and 4, since its test runs in Godot 3.
extends Node

# A happening is a Dictionary, as `folkways serve` gives it.
signal happened(happening)
# What a hosted body should be doing, whenever that changes.
signal directed(body, directions)
# A request was refused, or something has gone wrong in the run.
signal failed(message)

# Carries requests to the engine. Unless it is set, it is a pipe to the `folkways` command.
var link = null
# The town's seconds in each of the game's.
var speed: float = 1.0
# The game's units in a metre, such as pixels.
var units_per_metre: float = 1.0
# The most work in one frame, or 0 for no limit.
var budget: int = 0
# In milliseconds.
var now: int = 0

var _bodies: Dictionary = {}
var _endings: Array = []
var _is_open: bool = false
# The milliseconds that have passed for the game, and not yet for the town.
var _owed: float = 0.0


func _process(delta: float) -> void:
	advance(delta)


func _exit_tree() -> void:
	if link != null:
		link.close()
		link = null
		_is_open = false


# Calls any method of `folkways serve`. After an error it gives null, and emits `failed`.
func request(method: String, params: Dictionary = {}):
	if link == null:
		link = load("res://addons/folkways/pipe.gd").new()
	var response: Dictionary = link.send(
		{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
	)
	if response.has("error"):
		emit_signal("failed", response["error"]["message"])
		return null
	var result: Dictionary = response["result"]
	if result.has("time") and method != "why":
		now = int(result["time"])
	for diagnostic in result.get("diagnostics", []):
		emit_signal("failed", "%s: %s" % [diagnostic["message"], diagnostic["hint"]])
	for happening in result.get("happenings", []):
		emit_signal("happened", happening)
	for directions in result.get("directions", []):
		_direct(directions)
	return result


# Takes the parameters of `load`, such as {"scene": "bakery"} or {"data": save}. Bodies that are
# hosted stay so.
func open(params: Dictionary) -> bool:
	var with_bodies: Dictionary = params.duplicate()
	with_bodies["hosted"] = _bodies.keys()
	_endings.clear()
	var is_loaded: bool = request("load", with_bodies) != null
	_is_open = _is_open or is_loaded
	return is_loaded


# The whole run as text, for the game's own save file.
func save() -> String:
	var result = request("save")
	return "" if result == null else result["data"]


# From now on the game moves this agent, and the town reads where its node is. That is a Node2D, or
# one in 3D whose north is minus z.
func host(agent: String, body: Node) -> void:
	_bodies[agent] = body
	if request("host", {"agents": [agent]}) == null:
		_bodies.erase(agent)


func unhost(agent: String) -> void:
	_place()
	_bodies.erase(agent)
	request("unhost", {"agents": [agent]})


# The ending is "done", "failed", "cut_short" or "on_time". It counts after this frame's moves.
func end_order(agent: String, order: Dictionary, ending: String) -> void:
	_endings.append({"agent": agent, "order": order["id"], "as": ending})


# Has an action done at once, such as "steal(hero, ring)". It gives false if that cannot be.
func deed(line: String) -> bool:
	_place()
	return request("command", {"deed": line}) != null


# A position of the town's as a 2D one, with north up.
func to_game(position: Array) -> Vector2:
	return Vector2(position[0], -position[1]) * units_per_metre


# One frame. `_process` calls it.
func advance(delta: float) -> void:
	if not _is_open:
		return
	_place()
	while _endings.size() > 0:
		_end(_endings.pop_front())
	_owed += delta * speed * 1000.0
	var params: Dictionary = {"for": int(_owed)}
	if budget > 0:
		params["budget"] = budget
	var before: int = now
	request("step", params)
	_owed -= now - before


func _place() -> void:
	var positions: Dictionary = {}
	for agent in _bodies.keys():
		var body = _bodies[agent]
		if not is_instance_valid(body):
			_bodies.erase(agent)
			request("unhost", {"agents": [agent]})
			continue
		var at = body.global_transform.origin / units_per_metre
		positions[agent] = [at.x, -at.y] if at is Vector2 else [at.x, -at.z]
	if positions.size() > 0:
		request("place", {"positions": positions})


# Another's ending in this frame may have broken the order off, which the game could not know.
func _end(ending: Dictionary) -> void:
	var params: Dictionary = {"agent": ending["agent"]}
	var asking: Dictionary = {"jsonrpc": "2.0", "id": 1, "method": "directions", "params": params}
	for directions in link.send(asking).get("result", {}).get("directions", []):
		for order in directions["orders"]:
			if order["id"] == ending["order"]:
				request("end", ending)


func _direct(directions: Dictionary) -> void:
	var body = _bodies.get(directions["agent"])
	if directions["gone"]:
		_bodies.erase(directions["agent"])
	if not is_instance_valid(body):
		return
	if directions["put_at"] != null:
		var at: Vector2 = to_game(directions["put_at"])
		var moved = body.global_transform
		moved.origin = at if body is Node2D else Vector3(at.x, moved.origin.y, at.y)
		body.global_transform = moved
	emit_signal("directed", body, directions)
