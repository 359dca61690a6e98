# 100 physics steps. Three instanced bullets a step live ten steps; one path a step is logged by hand.
extends SceneTree

var logger: Node = load("res://pool_log.gd").new()
var scene: PackedScene = load("res://bullet.tscn")
var bullets: Array = []
var steps: int = 0


func _initialize() -> void:
	root.add_child(logger)
	logger.open("res://godot.csv")
	logger.watch(self)


func _iteration(_delta: float) -> bool:
	if steps == 100:
		return false
	for _i in range(3):
		if bullets.size() == 30:
			bullets.pop_front().free()
		bullets.append(scene.instance())
		root.add_child(bullets.back())
	var path: Reference = Reference.new()
	logger.spawn(path, 'path, "long"', 200)
	logger.despawn(path)
	steps += 1
	if steps == 100:
		logger.close()
		quit()
	return false
