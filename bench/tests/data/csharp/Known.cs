// A program whose allocations are known. Its first argument names what it does, and it prints
// "NAME VALUE" for what only it can know.
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Known;

sealed class Bullet { public long X = 1, Y = 1; }
sealed class Spark { public long Age = 1; }
sealed class Enemy { public long Health; }
sealed class Größe { }
struct Vector { public float X; }

sealed class Crate<T>
{
    public sealed class Lid<U> { }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object Open<U>() => new Lid<U>();
}

static class Script
{
    public static async Task Wait(Task signal) => await signal;
}

static unsafe class Program
{
    static readonly delegate* unmanaged<void> frameMarker = FindFrameMarker();
    static readonly Action nothing = () => { };
    static volatile object kept;

    // What poolbench_frame.h does.
    static delegate* unmanaged<void> FindFrameMarker()
    {
        NativeLibrary.TryGetExport(NativeLibrary.GetMainProgramHandle(), "poolbench_recorder_frame", out IntPtr found);
        return (delegate* unmanaged<void>)found;
    }

    static void EndFrame()
    {
        if (frameMarker != null)
            frameMarker();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fire() => kept = new Bullet();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Player() { Fire(); kept = null; }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Turret() { Fire(); kept = null; }

    static IEnumerable<int> Waves()
    {
        kept = new Größe();
        yield return 1;
    }

    // Two callers that are equally deep take turns without a pattern.
    static void Shoot()
    {
        for (int i = 0; i < 100_000; i++)
        {
            if (i * 7919L % 100_000 < 25_000) Player(); else Turret();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void MakeEachForm(int i)
    {
        kept = new Vector { X = i };
        kept = (long?)i;
        kept = Delegate.Combine(nothing, nothing);
        kept = new Bullet[3];
        kept = new int[2][,];
        kept = new byte[100_000];
        kept = new List<Spark>();
        kept = Crate<int>.Open<string>();
        kept = (i + 1000).ToString();
        Func<object> make = () => new Enemy { Health = i };
        kept = make;
        kept = ((Func<object>)kept)();
        kept = Waves();
        ((IEnumerable<int>)kept).GetEnumerator().MoveNext();
        kept = Script.Wait(new TaskCompletionSource().Task);
    }

    static void Count()
    {
        Thread[] threads = { new(Shoot), new(Shoot), new(Shoot), new(Shoot) };
        Array.ForEach(threads, thread => thread.Start());
        for (int i = 0; i < 100; i++)
            MakeEachForm(i);
        Array.ForEach(threads, thread => thread.Join());
        Console.WriteLine($"bytes {GC.GetTotalAllocatedBytes(true)}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Label(int frame) => kept = (frame + 1000).ToString();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Debug(int frame) => kept = (frame + 1000).ToString();

    // Bullets live 100 frames, sparks 12, and a wave of enemies 3.
    static void Play(int frames, string extra)
    {
        Queue<Bullet> bullets = new(30_000);
        Queue<Spark> sparks = new(1000);
        List<Enemy> enemies = new(1000);
        int[] collections = new int[frames];
        double[] pauses = new double[frames];
        Label(0);
        for (int frame = 0; frame < frames; frame++)
        {
            int before = GC.CollectionCount(0);
            TimeSpan paused = GC.GetTotalPauseDuration();
            bool plays = extra != "nothing" && extra != "strings";
            for (int i = 0; i < 200 && plays; i++)
                Step(bullets, 20_000);
            for (int i = 0; i < 50 && plays; i++)
                Step(sparks, 600);
            if (frame % 50 == 20 && plays)
                Spawn(enemies, 500);
            if (frame % 50 == 23)
                enemies.Clear();
            for (int i = 0; i < (extra == "strings" ? 1000 : 30) && extra != "nothing"; i++)
                Label(frame);
            for (int i = 0; i < 2 && extra == "debug"; i++)
                Debug(frame);
            if (frame == 150 && extra == "collect")
                GC.Collect();
            if (extra == "young")
                GC.Collect(frame % 2);
            collections[frame] = GC.CollectionCount(0) - before;
            pauses[frame] = (GC.GetTotalPauseDuration() - paused).TotalMicroseconds;
            EndFrame();
        }
        for (int frame = 0; frame < frames; frame++)
        {
            if (collections[frame] > 0)
                Console.WriteLine($"pause {frame} {pauses[frame]:F0}");
        }
    }

    // Twenty frames load a level. Each frame of play then makes one array, unless its length is 0.
    static void Load(int frames, int length)
    {
        List<Enemy> level = new(20_000);
        for (int frame = 0; frame < frames; frame++)
        {
            ArrayPool<byte>.Shared.Return(ArrayPool<byte>.Shared.Rent(1000));
            kept = Enum.GetName(DayOfWeek.Monday);
            if (frame < 20)
                Spawn(level, 1000);
            else if (length > 0)
                kept = new byte[length];
            EndFrame();
        }
        GC.KeepAlive(level);
    }

    // It is small, so that it is inlined once its caller is optimised.
    static Bullet NewBullet() => new();

    static void Step(Queue<Bullet> bullets, int most)
    {
        if (bullets.Count == most)
            bullets.Dequeue();
        bullets.Enqueue(NewBullet());
    }

    static void Step(Queue<Spark> sparks, int most)
    {
        if (sparks.Count == most)
            sparks.Dequeue();
        sparks.Enqueue(new Spark());
    }

    static void Spawn(List<Enemy> enemies, int count)
    {
        for (int i = 0; i < count; i++)
            enemies.Add(new Enemy());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Descend(int depth, int count)
    {
        if (depth > 0)
            Descend(depth - 1, count);
        for (int i = 0; i < count && depth == 0; i++)
        {
            if (timesBoxes) Box(i); else if (i % 3 == 0) Player(); else Turret();
        }
    }

    static bool timesBoxes;

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static void Box(int i) => kept = new Vector { X = i };

    static void Time(int count, string kind)
    {
        timesBoxes = kind == "boxes";
        Descend(20, count / 4);
        long start = Stopwatch.GetTimestamp();
        Descend(20, count);
        Console.WriteLine($"ns {Stopwatch.GetElapsedTime(start).TotalNanoseconds / count:F1}");
    }

    static void Main(string[] arguments)
    {
        if (arguments[0] == "count")
            Count();
        else if (arguments[0] == "time")
            Time(int.Parse(arguments[1]), arguments[2]);
        else if (arguments[0] == "load")
            Load(int.Parse(arguments[1]), int.Parse(arguments[2]));
        else
            Play(int.Parse(arguments[1]), arguments.Length > 2 ? arguments[2] : "");
    }
}
