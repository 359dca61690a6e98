/* The whole library. Each pool also has a header of its own. */
#ifndef GAMEPOOL_GAMEPOOL_H
#define GAMEPOOL_GAMEPOOL_H

#include <gamepool/adaptive.h>
#include <gamepool/arena.h>
#include <gamepool/array.h>
#include <gamepool/columns.h>
#include <gamepool/common.h>
#include <gamepool/concurrent.h>
#include <gamepool/diagnostics.h>
#include <gamepool/ecs.h>
#include <gamepool/floats.h>
#include <gamepool/handle.h>
#include <gamepool/keyed.h>
#include <gamepool/monitor.h>
#include <gamepool/pool_desc.h>
#include <gamepool/ring.h>
#include <gamepool/scoped.h>
#include <gamepool/size_classes.h>
#include <gamepool/sizes.h>
#include <gamepool/stack.h>
#include <gamepool/thread_local.h>
#include <gamepool/version.h>
#include <gamepool/voice.h>
#include <gamepool/warmer.h>
#include <gamepool/wave.h>

#endif
