// A bullet hell that plays itself for as many frames as its argument says, as fast as it can.
// SDL_VIDEODRIVER=dummy runs it without a display.
using System;

namespace BulletHell;

static class Program
{
    static readonly Point[] points = new Point[100_000];

    static int Main(string[] arguments)
    {
        int frames = arguments.Length > 0 ? int.Parse(arguments[0]) : int.MaxValue;
        Sdl.SDL_Init(Sdl.Video);
        IntPtr window = Sdl.SDL_CreateWindow("Bullet hell", Sdl.Centred, Sdl.Centred, World.Width, World.Height, 0);
        IntPtr renderer = Sdl.SDL_CreateRenderer(window, -1, 0);
        if (renderer == IntPtr.Zero)
        {
            Console.Error.WriteLine("There is no display. Set SDL_VIDEODRIVER=dummy to run without one.");
            return 1;
        }
        World world = new();
        // Loading is over, so its garbage goes now rather than in play.
        GC.Collect();
        GC.Collect();
        int collectionsInLoading = GC.CollectionCount(0);
        for (int frame = 0; frame < frames && !IsClosed(); frame++)
        {
            world.Update();
            Draw(renderer, world);
        }
        int collections = GC.CollectionCount(0) - collectionsInLoading;
        Console.WriteLine($"{world.MostBullets} bullets and {world.MostSparks} sparks at most, " +
                          $"{world.Misses} misses, {collections} collections in play");
        return 0;
    }

    static bool IsClosed()
    {
        while (Sdl.SDL_PollEvent(out Sdl.Event next) != 0)
        {
            if (next.Type == Sdl.Quit)
                return true;
        }
        return false;
    }

    static void Draw(IntPtr renderer, World world)
    {
        Sdl.SDL_SetRenderDrawColor(renderer, 0, 0, 32, 255);
        Sdl.SDL_RenderClear(renderer);
        Sdl.SDL_SetRenderDrawColor(renderer, 255, 200, 80, 255);
        Sdl.SDL_RenderDrawPoints(renderer, ref points[0], world.Plot(points));
        Sdl.SDL_RenderDrawPoints(renderer, ref points[0], PlotDigits(world.ScoreLabel()));
        Sdl.SDL_RenderPresent(renderer);
    }

    // Each digit is a column of that many dots.
    static int PlotDigits(ReadOnlySpan<char> digits)
    {
        int count = 0;
        for (int place = 0; place < digits.Length; place++)
        {
            for (int dot = 0; dot < digits[place] - '0'; dot++)
                points[count++] = new Point { X = 8 + 6 * place, Y = 8 + 3 * dot };
        }
        return count;
    }
}
