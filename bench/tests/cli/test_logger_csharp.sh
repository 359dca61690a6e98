#!/usr/bin/env bash
# The C# logger, in a small game.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
need mcs

mcs -langversion:4 -warnaserror -out:game.exe "$root/scenarios/loggers/PoolLog.cs" \
    "$root/scenarios/tests/data/loggers/Game.cs"
mono game.exe play.csv
expect 0 info play.csv --csv
equal "$(tail -n +2 stdout)$(cat stderr)" 'Bullet,48,300,270,30
"packet, ""big""",1200,100,100,1'
expect 0 info play.csv
contains stdout "at 12.5 a second"
contains stdout "engine, crosses_threads"

status=0
mono game.exe /dev/full || status=$?
equal "$status" 7

# Structs that change, and numbers that stand for entities.
cat >Structs.cs <<'C'
struct Spark { public float X; }
static class Game {
    static void Main() {
        PoolLog.Open("structs.csv");
        PoolLog.Spawn(0, "Boss", 8);
        for (int frame = 1; frame <= 600; frame++) {
            Spark spark = new Spark();
            PoolLog.Spawn(spark, null, 4);
            PoolLog.Spawn(frame, "Arrow", 8);
            spark.X = frame;
            PoolLog.Despawn(spark);
            PoolLog.Despawn(frame);
            PoolLog.NextFrame();
        }
        PoolLog.Close();
    }
}
C
mcs -langversion:4 -warnaserror -out:structs.exe "$root/scenarios/loggers/PoolLog.cs" Structs.cs
mono structs.exe
expect 0 info structs.csv --csv
equal "$(tail -n +2 stdout | sort | xargs)" "Arrow,8,600,600,1 Boss,8,1,0,1 Spark,4,600,600,1"
