// Pool sizes from `poolbench tune`. Tuning again replaces this file; tuning.md has the
// reasons. Peak is the most that were alive in play. Fill a pool with Initial while loading.
// Max is the number worth keeping when trimming.
internal static class PoolTuning
{
    public static class Bullet
    {
        public const int Peak = 48030;
        public const int Initial = 57636;
        public const int Max = 96060;
    }

    public static class Spark
    {
        public const int Peak = 12134;
        public const int Initial = 14561;
        public const int Max = 24268;
    }
}
