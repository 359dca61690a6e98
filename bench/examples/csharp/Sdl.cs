// The system's SDL2, called as MonoGame and FNA call it.
using System;
using System.Runtime.InteropServices;

namespace BulletHell;

struct Point
{
    public int X, Y;
}

static class Sdl
{
    const string Library = "libSDL2-2.0.so.0";
    public const uint Video = 0x20, Quit = 0x100;
    public const int Centred = 0x2FFF0000;

    [StructLayout(LayoutKind.Sequential, Size = 56)]
    public struct Event
    {
        public uint Type;
    }

    [DllImport(Library)]
    public static extern int SDL_Init(uint parts);
    [DllImport(Library)]
    public static extern IntPtr SDL_CreateWindow(string title, int x, int y, int width, int height, uint flags);
    [DllImport(Library)]
    public static extern IntPtr SDL_CreateRenderer(IntPtr window, int driver, uint flags);
    [DllImport(Library)]
    public static extern int SDL_PollEvent(out Event next);
    [DllImport(Library)]
    public static extern int SDL_SetRenderDrawColor(IntPtr renderer, byte red, byte green, byte blue, byte alpha);
    [DllImport(Library)]
    public static extern int SDL_RenderClear(IntPtr renderer);
    [DllImport(Library)]
    public static extern int SDL_RenderDrawPoints(IntPtr renderer, ref Point points, int count);
    [DllImport(Library)]
    public static extern void SDL_RenderPresent(IntPtr renderer);
}
