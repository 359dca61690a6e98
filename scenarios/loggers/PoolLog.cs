// Writes the event log that `poolbench tune` reads. Copy this file into a MonoGame, Unity or any
// other C# game:
//
//     PoolLog.Open("play.csv");
//     PoolLog.Spawn(bullet);      // where an object is created, or taken from a pool
//     PoolLog.Despawn(bullet);    // where it is destroyed, or given back
//     PoolLog.NextFrame();        // once in each frame
//     PoolLog.Close();
//
// Any thread may call it. It does nothing while no log is open, keeps no object alive, and after a
// write error it stops logging rather than stop the game: see LastError.
using System;
using System.Globalization;
using System.IO;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;

public static class PoolLog
{
    // Hash codes repeat, so each object is given a number of its own.
    private sealed class Entry
    {
        public long Id;
        public string Type;
    }

    private const int FramesPerFlush = 60;

    private static readonly object Gate = new object();
    private static ConditionalWeakTable<object, Entry> entries;
    private static StreamWriter writer;
    private static string firstRecord;
    private static long frame;
    private static long lastId;

    /// <summary>The write error that ended the log, or null.</summary>
    public static IOException LastError { get; private set; }

    /// <summary>Starts a new log. Throws if the file cannot be created.</summary>
    public static void Open(string path, double framesPerSecond = 60)
    {
        lock (Gate)
        {
            Close();
            writer = new StreamWriter(path, false, new UTF8Encoding(false), 1 << 16);
            writer.Write("frame,op,type,id,size,thread,poolbench\n");
            firstRecord = "log|version=1|origin=engine|fps=" +
                          framesPerSecond.ToString("R", CultureInfo.InvariantCulture);
            entries = new ConditionalWeakTable<object, Entry>();
            frame = 0;
            LastError = null;
        }
    }

    /// <param name="type">Names the pool, such as a prefab; by default the object's class.</param>
    /// <param name="size">In bytes; 0 if not known.</param>
    public static void Spawn(object item, string type = null, int size = 0)
    {
        lock (Gate)
        {
            if (writer == null || item == null)
            {
                return;
            }
            Despawn(item); // in case it is being reused without one
            Entry entry = new Entry();
            entry.Id = ++lastId;
            entry.Type = Quote(string.IsNullOrEmpty(type) ? item.GetType().Name : type);
            entries.Add(item, entry);
            WriteRow("spawn", entry, size);
        }
    }

    /// <summary>Ignores an object that was not spawned in this log.</summary>
    public static void Despawn(object item)
    {
        lock (Gate)
        {
            Entry entry;
            if (writer != null && item != null && entries.TryGetValue(item, out entry))
            {
                entries.Remove(item);
                WriteRow("despawn", entry, 0);
            }
        }
    }

    /// <summary>Also flushes now and then, so that a crash loses little.</summary>
    public static void NextFrame()
    {
        lock (Gate)
        {
            if (writer != null && ++frame % FramesPerFlush == 0)
            {
                try
                {
                    writer.Flush();
                }
                catch (IOException error)
                {
                    Stop(error);
                }
            }
        }
    }

    public static void Close()
    {
        lock (Gate)
        {
            Stop(LastError);
        }
    }

    private static void Stop(IOException cause)
    {
        StreamWriter closing = writer;
        writer = null;
        LastError = cause;
        try
        {
            if (closing != null)
            {
                closing.Dispose();
            }
        }
        catch (IOException error)
        {
            LastError = cause ?? error;
        }
    }

    // An apostrophe keeps a spreadsheet from taking the name for a formula.
    private static string Quote(string name)
    {
        if ("=+-@".IndexOf(name[0]) >= 0)
        {
            name = "'" + name;
        }
        return name.IndexOfAny(Awkward) < 0 ? name : "\"" + name.Replace("\"", "\"\"") + "\"";
    }

    private static readonly char[] Awkward = { ',', ';', '"', '\r', '\n' };

    // Piece by piece, since building strings would add to the garbage being studied.
    private static void WriteRow(string op, Entry entry, int size)
    {
        if (writer == null)
        {
            return;
        }
        try
        {
            WriteDigits(frame);
            writer.Write(',');
            writer.Write(op);
            writer.Write(',');
            writer.Write(entry.Type);
            writer.Write(',');
            WriteDigits(entry.Id);
            writer.Write(',');
            if (size > 0)
            {
                WriteDigits(size);
            }
            writer.Write(',');
            WriteDigits(Thread.CurrentThread.ManagedThreadId);
            writer.Write(',');
            writer.Write(firstRecord);
            writer.Write('\n');
            firstRecord = "";
        }
        catch (IOException error)
        {
            Stop(error);
        }
    }

    private static void WriteDigits(long value)
    {
        if (value >= 10)
        {
            WriteDigits(value / 10);
        }
        writer.Write((char)('0' + value % 10));
    }
}
