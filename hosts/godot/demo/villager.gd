# A body that follows the engine's routes at the game's own pace.
extends Node2D

# In metres a second of the town's.
const SPEED: float = 1.1

var agent: String = ""
var town = null

var _walk = null
var _corners: Array = []


func _process(delta: float) -> void:
	move(delta)


func _draw() -> void:
	draw_circle(Vector2.ZERO, 4.0, Color(0.8, 0.15, 0.2))


func obey(directions: Dictionary) -> void:
	_corners = []
	for order in directions["orders"]:
		if order["walk"] != null:
			_walk = order
			_corners = order["walk"]["route"].duplicate()
		elif order["awaits_host"]:
			# A game with an animation for it would play that, and then say "done".
			town.end_order(agent, order, "on_time")


func move(delta: float) -> void:
	var stride: float = SPEED * town.speed * town.units_per_metre * delta
	while _corners.size() > 0:
		var corner: Vector2 = town.to_game(_corners[0])
		var apart: float = position.distance_to(corner)
		position = position.move_toward(corner, stride)
		if apart > stride:
			return
		stride -= apart
		_corners.pop_front()
		# The engine itself sees when a chase is over.
		if _corners.size() == 0 and _walk["awaits_host"] and _walk["walk"]["place"] != null:
			town.end_order(agent, _walk, "done")
