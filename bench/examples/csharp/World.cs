using System;
using System.Collections.Generic;

namespace BulletHell;

// The level's scenery, which lives as long as the game and which the collector must keep.
sealed class Prop
{
    public Prop Next;
    public float X, Y;
}

sealed class Bullet
{
    public float X, Y, SpeedX, SpeedY;
    public Prop Shooter;
}

sealed class Spark
{
    public float X, Y;
    public int FramesLeft;
}

sealed class World
{
    public const int Width = 640, Height = 480;
    const int PropCount = 300_000, Turrets = 12, BulletsInARing = 24, SparkFrames = 40;

    readonly Random random = new(1);
    readonly Prop[] turrets = new Prop[Turrets];
    Prop scenery;
    int frame, score;
#if POOLED
    readonly Pool<Bullet> bulletPool = new(PoolTuning.Bullet.Initial);
    readonly Pool<Spark> sparkPool = new(PoolTuning.Spark.Initial);
    readonly List<Bullet> bullets = new(PoolTuning.Bullet.Initial);
    readonly List<Spark> sparks = new(PoolTuning.Spark.Initial);
    readonly char[] label = new char[32];

    public int Misses => bulletPool.Misses + sparkPool.Misses;
#else
    readonly List<Bullet> bullets = new();
    readonly List<Spark> sparks = new();

    public int Misses => 0;
#endif

    public int MostBullets { get; private set; }
    public int MostSparks { get; private set; }

    public World()
    {
        for (int i = 0; i < PropCount; i++)
        {
            scenery = new Prop { Next = scenery, X = random.Next(Width), Y = random.Next(Height) };
            turrets[i % Turrets] = scenery;
        }
    }

    public void Update()
    {
        frame++;
        MoveBullets();
        FadeSparks();
        foreach (Prop turret in turrets)
            FireRing(turret);
        MostBullets = Math.Max(MostBullets, bullets.Count);
        MostSparks = Math.Max(MostSparks, sparks.Count);
    }

    void FireRing(Prop turret)
    {
        for (int i = 0; i < BulletsInARing; i++)
        {
#if POOLED
            Bullet bullet = bulletPool.Get();
#else
            Bullet bullet = new();
#endif
            float angle = frame * 0.05f + i * MathF.Tau / BulletsInARing;
            (bullet.X, bullet.Y, bullet.Shooter) = (turret.X, turret.Y, turret);
            (bullet.SpeedX, bullet.SpeedY) = (1.5f * MathF.Cos(angle), 1.5f * MathF.Sin(angle));
            bullets.Add(bullet);
        }
    }

    void MoveBullets()
    {
        int kept = 0;
        for (int i = 0; i < bullets.Count; i++)
        {
            Bullet bullet = bullets[i];
            bullet.X += bullet.SpeedX;
            bullet.Y += bullet.SpeedY;
            if (bullet.X >= 0 && bullet.X < Width && bullet.Y >= 0 && bullet.Y < Height)
                bullets[kept++] = bullet;
            else
                Burst(bullet);
        }
        bullets.RemoveRange(kept, bullets.Count - kept);
    }

    void Burst(Bullet bullet)
    {
#if POOLED
        Spark spark = sparkPool.Get();
#else
        Spark spark = new();
#endif
        (spark.X, spark.Y, spark.FramesLeft) = (bullet.X, bullet.Y, SparkFrames);
        sparks.Add(spark);
        score++;
#if POOLED
        bulletPool.Return(bullet);
#endif
    }

    void FadeSparks()
    {
        int kept = 0;
        for (int i = 0; i < sparks.Count; i++)
        {
            Spark spark = sparks[i];
            spark.X += (Width / 2 - spark.X) * 0.002f;
            spark.Y += (Height / 2 - spark.Y) * 0.002f;
            if (--spark.FramesLeft > 0)
                sparks[kept++] = spark;
#if POOLED
            else
                sparkPool.Return(spark);
#endif
        }
        sparks.RemoveRange(kept, sparks.Count - kept);
    }

    // Fills in what is to be drawn, and gives how many points that is.
    public int Plot(Point[] points)
    {
        int count = 0;
        for (int i = 0; i < bullets.Count && count < points.Length; i++)
            points[count++] = new Point { X = (int)bullets[i].X, Y = (int)bullets[i].Y };
        for (int i = 0; i < sparks.Count && count < points.Length; i++)
            points[count++] = new Point { X = (int)sparks[i].X, Y = (int)sparks[i].Y };
        return count;
    }

    public ReadOnlySpan<char> ScoreLabel()
    {
#if POOLED
        score.TryFormat(label, out int length);
        return label.AsSpan(0, length);
#else
        return string.Format("{0}", score);
#endif
    }
}
