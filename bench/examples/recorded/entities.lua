-- A thousand entities steer towards a target. Each vector operation makes a table, as in most
-- scripted games.
local Vector = {}
Vector.__index = Vector

local function vector(x, y) return setmetatable({x = x, y = y}, Vector) end
Vector.__add = function(a, b) return vector(a.x + b.x, a.y + b.y) end
Vector.__sub = function(a, b) return vector(a.x - b.x, a.y - b.y) end
Vector.__mul = function(a, scale) return vector(a.x * scale, a.y * scale) end

local target = vector(500, 300)
local entities = {}
for i = 1, 1000 do
  entities[i] = {position = vector(i * 37 % 1000, i * 91 % 600), velocity = vector(0, 0)}
end

function update()
  for _, entity in ipairs(entities) do
    entity.velocity = entity.velocity + (target - entity.position) * 0.001
    entity.position = entity.position + entity.velocity
  end
end
