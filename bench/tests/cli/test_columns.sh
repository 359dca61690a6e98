#!/usr/bin/env bash
# Only counts become objects, and the user can choose and name columns.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# reads FILE WANTED [OPTION...]: the types, with their spawns, despawns and peaks.
reads() {
    expect 0 info "$1" --csv "${@:3}"
    equal "$(tail -n +2 stdout | tr -d '\r' | cut -d, -f1,3- | LC_ALL=C sort | xargs)" "$2"
}

printf '%s\n' 'Frame,TimeBomb,CPUParticles,Physics,Cpu_ms,HeapMB,GC Allocated In Frame,Draw Calls Count,gc_bytes' \
    1,2,1,16,3,200,1024,90,512 2,5,1,16.5,4,201,0,95,0 3,1,1,17.25,3,202,4096,91,512 >mixed.csv
reads mixed.csv "CPUParticles,1,0,1 TimeBomb,5,4,5"
contains stderr "Read as live counts: 'TimeBomb', 'CPUParticles'. Left out: 'Physics', 'Cpu_ms'"
reads mixed.csv "HeapMB,202,0,202" --type HeapMB
reads mixed.csv "Bomb,5,4,5" --column Bomb=TimeBomb --type Bomb
expect 1 info mixed.csv --type Physics
contains stderr "mixed.csv:3"
expect 1 info mixed.csv --column Bomb=Missing
expect 2 info mixed.csv --column Bomb
# Neither one slip nor thousands turn counts into a measurement.
printf '%s\n' frame,a,b 1,1,1 2,2.5,1 3,4,1 >slip.csv
expect 1 info slip.csv
printf '%s\n' frame,a,b '1,"1,200",1' '2,"1,350",1' '3,"1,410",1' >grouped.csv
expect 1 info grouped.csv

printf '%s\n' time/fps,time/process,memory/static,object/nodes,raster/draw_calls \
    60,0.016,3000000,10,4 59,0.017,3100000,25,4 60,0.016,3000000,12,5 '' physics_frame_time,a 0.1,0.2 >godot.csv
reads godot.csv "object/nodes,25,13,25"
contains stderr "a row a second"
printf '%s\n' 'bullets;enemies' '1;2' '4;2' >rows.csv
reads rows.csv "bullets,4,0,4 enemies,2,0,2"
printf '%s\n' bullets,enemies 1, 4,2 >rows.csv
reads rows.csv "bullets,4,0,4 enemies,2,0,2"
contains stderr "each row is taken as a frame"

printf '%s\n' step,what,name,object,size 0,spawn,a,1,48 5,despawn,a,1,48 6,spawn,a,2,48 >names.csv
expect 1 info names.csv --column frame=step
contains stderr "--column op=what"
reads names.csv a,2,1,1 --column frame=step --column op=what --column type=name --column id=object
printf '%s\n' frame,op,type,id 0,spawn,arrow,1 id,type,frame,op 7,arrow,6,spawn 1,arrow,7,despawn >appended.csv
reads appended.csv arrow,2,1,2
printf '%s\n' frame,op,type,id 0,spawn,arrow,1 time_ms,op,type,id 100,spawn,arrow,2 >clocks.csv
expect 1 info clocks.csv

# Unreal: a frame without a world, the frame rate, and a command line with quotes.
header=EVENTS,ActorCount/Mesh,ActorCount/TotalActorCount,FrameTime
for line in '" "D:\My Games\Demo.uproject""' '" Demo -ExecCmds="stat fps""'; do
    printf '%s\n' $header ,20,25,40 ,0,0,40 ,22,27,40 $header "[HasHeaderRowAtEnd],1,[commandline],$line" >unreal.csv
    reads unreal.csv Mesh,22,0,22
done
expect 0 info unreal.csv
contains stdout "at 25.0 a second"
expect 0 tune unreal.csv --quick --allocator system
tr '\n' ' ' <stdout >said
lacks said "sizes hold"
contains said "destroyed actors"
