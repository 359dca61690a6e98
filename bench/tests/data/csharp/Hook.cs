// For DOTNET_STARTUP_HOOKS: prints all that the runtime says a program has allocated.
static class StartupHook
{
    public static void Initialize() =>
        System.AppDomain.CurrentDomain.ProcessExit += (_, _) =>
            System.Console.WriteLine(System.GC.GetTotalAllocatedBytes(true));
}
