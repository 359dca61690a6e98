/* A small archetype ECS with entity pools. This header brings all of it:
 *
 *   ecs_world.h     components, entities and templates
 *   ecs_pool.h      named pools of entities
 *   ecs_query.h     iteration by spans, and the command buffer for changes made meanwhile */
#ifndef GAMEPOOL_ECS_H
#define GAMEPOOL_ECS_H

#include <gamepool/ecs_pool.h>
#include <gamepool/ecs_query.h>
#include <gamepool/ecs_world.h>

#endif
