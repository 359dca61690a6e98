# An allocation-heavy Godot 3 run: ten physics bodies are spawned and ten freed in each step.
#   BODIES_STEPS=1000 godot3-server --path EMPTY_PROJECT --fixed-fps 60 -s bodies.gd
extends SceneTree

const DEFAULT_STEPS: int = 1000
const BODIES_PER_STEP: int = 10
const LIVE_BODIES: int = 300

var steps: int = int(OS.get_environment("BODIES_STEPS"))
var step: int = 0
var bodies: Array = []


func spawn(index: int) -> RigidBody2D:
	var circle: CircleShape2D = CircleShape2D.new()
	circle.radius = 4.0
	var collider: CollisionShape2D = CollisionShape2D.new()
	collider.shape = circle
	var body: RigidBody2D = RigidBody2D.new()
	body.add_child(collider)
	body.position = Vector2(index * 37 % 1000, index * 91 % 600)
	root.add_child(body)
	return body


func _iteration(_delta: float) -> bool:
	for i in range(BODIES_PER_STEP):
		bodies.push_back(spawn(step * BODIES_PER_STEP + i))
	while bodies.size() > LIVE_BODIES:
		bodies.pop_front().queue_free()
	step += 1
	if step == (steps if steps > 0 else DEFAULT_STEPS):
		quit()
	return false
