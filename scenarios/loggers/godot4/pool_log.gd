# Writes the event log that `poolbench tune` reads, in Godot 4. Add it as an autoload named PoolLog:
#
#     PoolLog.open("user://play.csv")
#     PoolLog.watch(get_tree())         # every instanced scene that enters or leaves the tree
#     PoolLog.spawn(object, "Path")     # or any object, by hand
#     PoolLog.despawn(object)
#
# A frame is a physics step. Call it from the main thread. It does nothing while no log is open.
extends Node

var _file: FileAccess = null
var _first_record: String = ""
var _types: Dictionary = {}  # the type of each live object, by instance id


# Starts a new log. Gives OK, or why the file could not be created.
func open(path: String) -> Error:
	close()
	_file = FileAccess.open(path, FileAccess.WRITE)
	if _file == null:
		push_error("PoolLog cannot write " + path)
		return FileAccess.get_open_error()
	_file.store_line("frame,op,type,id,size,poolbench")
	_first_record = "log|version=1|origin=engine|fps=%d" % Engine.physics_ticks_per_second
	return OK


func close() -> void:
	if _file != null:
		_file.close()
	_file = null
	_types.clear()


# Logs the root of each instanced scene in the tree, under the scene's file name.
func watch(tree: SceneTree) -> void:
	if not tree.node_added.is_connected(_on_node_added):
		tree.node_added.connect(_on_node_added)
		tree.node_removed.connect(despawn)


# The type is the object's class unless given. The size is in bytes, or 0 if not known.
func spawn(object: Object, type: String = "", size: int = 0) -> void:
	if _file == null:
		return
	despawn(object)  # in case it is being reused without one
	var id: int = object.get_instance_id()
	_types[id] = _quote(type if type != "" else object.get_class())
	_write_row("spawn", id, str(size) if size > 0 else "")


# Ignores an object that was not spawned in this log.
func despawn(object: Object) -> void:
	var id: int = object.get_instance_id()
	if _types.has(id):
		_write_row("despawn", id, "")
		_types.erase(id)


func _exit_tree() -> void:
	close()


func _on_node_added(node: Node) -> void:
	if node.scene_file_path != "":
		spawn(node, node.scene_file_path.trim_prefix("res://").get_basename())


# An apostrophe keeps a spreadsheet from taking the name for a formula.
func _quote(type: String) -> String:
	var text: String = "'" + type if type[0] in "=+-@" else type
	for awkward in [",", ";", '"', "\r", "\n"]:
		if awkward in text:
			return '"' + text.replace('"', '""') + '"'
	return text


func _write_row(op: String, id: int, size: String) -> void:
	var frame: int = Engine.get_physics_frames()
	_file.store_line("%d,%s,%s,%d,%s,%s" % [frame, op, _types[id], id, size, _first_record])
	_first_record = ""
