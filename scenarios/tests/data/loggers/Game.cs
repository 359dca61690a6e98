// 100 frames. Three bullets a frame live ten frames; a second thread ends each of 100 packets.
using System.Collections.Generic;
using System.Globalization;
using System.Threading;

public sealed class Bullet
{
    // The logger must tell objects apart by identity.
    public override bool Equals(object other) { return true; }
    public override int GetHashCode() { return 0; }
}

public static class Game
{
    public static int Main(string[] arguments)
    {
        Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        Bullet early = new Bullet();
        PoolLog.Spawn(early);
        PoolLog.Open(arguments[0], 12.5);
        PoolLog.Despawn(early);
        Queue<Bullet> bullets = new Queue<Bullet>();
        for (int frame = 0; frame < 100; frame++)
        {
            for (int i = 0; i < 3; i++)
            {
                if (bullets.Count == 30)
                {
                    PoolLog.Despawn(bullets.Dequeue());
                }
                Bullet bullet = new Bullet();
                bullets.Enqueue(bullet);
                PoolLog.Spawn(bullet, size: 48);
            }
            byte[] packet = new byte[1200];
            PoolLog.Spawn(packet, "packet, \"big\"", packet.Length);
            Thread receiver = new Thread(() => PoolLog.Despawn(packet));
            receiver.Start();
            receiver.Join();
            PoolLog.NextFrame();
        }
        PoolLog.Close();
        return PoolLog.LastError == null ? 0 : 7;
    }
}
