# A day around the bakery, with Godot moving every body. Enter shuts the bakery, or opens it.
extends Node2D

const Villager = preload("res://demo/villager.gd")
const LINES_KEPT: int = 8

var lines: Array = []

var _map: Dictionary = {"streets": [], "plots": []}


func _ready() -> void:
	get_viewport().canvas_transform = Transform2D(0.0, Vector2(290, 560))
	$Town.speed = 30.0
	$Town.units_per_metre = 3.0
	if not $Town.open({"scene": "bakery"}):
		return
	_map = $Town.request("map")
	for plot in _map["plots"]:
		_add_label(self, plot["name"], $Town.to_game(plot["min"]))
	for figure in $Town.request("frame")["figures"]:
		var villager = Villager.new()
		villager.name = figure["id"]
		villager.agent = figure["id"]
		villager.town = $Town
		$Villagers.add_child(villager)
		_add_label(villager, figure["name"], Vector2(6, -18))
		$Town.host(figure["id"], villager)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		var is_open = $Town.request("query", {"expression": "bakery affords groceries"})
		var prefix: String = "not " if is_open != null and is_open["value"] else ""
		$Town.request("command", {"change": prefix + "bakery affords groceries"})


func _draw() -> void:
	for ends in _map["streets"]:
		draw_line($Town.to_game(ends[0]), $Town.to_game(ends[1]), Color(0.45, 0.42, 0.38), 12.0)
	for plot in _map["plots"]:
		var area: Rect2 = Rect2($Town.to_game(plot["min"]), Vector2.ZERO)
		var colour: Color = Color(0.3, 0.5, 0.3) if plot["type"] == "open" else Color(0.6, 0.5, 0.4)
		draw_rect(area.expand($Town.to_game(plot["max"])), colour)


func _add_label(parent: Node, text: String, at: Vector2) -> void:
	var label: Label = Label.new()
	label.text = text
	label.set_position(at)
	parent.add_child(label)


func _tell(line: String) -> void:
	lines.append(line)
	var shown: String = ""
	for index in range(max(0, lines.size() - LINES_KEPT), lines.size()):
		shown += lines[index] + "\n"
	$Words/Story.text = shown


func _on_happened(happening: Dictionary) -> void:
	if happening["text"] != null:
		_tell(happening["text"])


func _on_directed(body: Node, directions: Dictionary) -> void:
	body.obey(directions)


func _on_failed(message: String) -> void:
	_tell("Error: " + message)
