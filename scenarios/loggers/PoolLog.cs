// Writes the event log that `poolbench tune` reads. Copy this file into a MonoGame, Unity or any
// other C# game:
//
//     PoolLog.Open("play.csv");
//     PoolLog.Spawn(bullet);      // where an object is created, or taken from a pool
//     PoolLog.Despawn(bullet);    // where it is destroyed, or given back
//     PoolLog.NextFrame();        // once in each frame
//     PoolLog.Close();
//
// A struct is known by its value. If that has changed, the oldest of its type is despawned.
// Any thread may call it. It does nothing while no log is open, keeps no object alive, and after a
// write error it stops logging rather than stop the game: see LastError.
using System;
using System.Collections.Generic;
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
        public object Value; // of a struct
    }

    // The live values of one struct. Each call boxes a new copy, so they have no identity.
    private sealed class Values
    {
        public readonly LinkedList<Entry> ByAge = new LinkedList<Entry>();
        public readonly Dictionary<object, LinkedListNode<Entry>> ByValue =
            new Dictionary<object, LinkedListNode<Entry>>();
    }

    private const int FramesPerFlush = 60;

    private static readonly object Gate = new object();
    private static ConditionalWeakTable<object, Entry> entries;
    private static Dictionary<Type, Values> structs;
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
            structs = new Dictionary<Type, Values>();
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
            Entry entry = new Entry();
            entry.Id = ++lastId;
            entry.Type = Quote(string.IsNullOrEmpty(type) ? item.GetType().Name : type);
            if (item is ValueType)
            {
                Values values = ValuesOf(item);
                entry.Value = item;
                values.ByValue[item] = values.ByAge.AddLast(entry);
            }
            else
            {
                Despawn(item); // in case it is being reused without one
                entries.Add(item, entry);
            }
            WriteRow("spawn", entry, size);
        }
    }

    /// <summary>Ignores an object that was not spawned in this log.</summary>
    public static void Despawn(object item)
    {
        lock (Gate)
        {
            Entry entry;
            if (writer != null && item is ValueType)
            {
                DespawnValue(item);
            }
            else if (writer != null && item != null && entries.TryGetValue(item, out entry))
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

    private static Values ValuesOf(object item)
    {
        Values values;
        if (!structs.TryGetValue(item.GetType(), out values))
        {
            structs[item.GetType()] = values = new Values();
        }
        return values;
    }

    private static void DespawnValue(object item)
    {
        Values values = ValuesOf(item);
        LinkedListNode<Entry> node, newest;
        node = values.ByValue.TryGetValue(item, out node) ? node : values.ByAge.First;
        if (node == null)
        {
            return;
        }
        if (values.ByValue.TryGetValue(node.Value.Value, out newest) && newest == node)
        {
            values.ByValue.Remove(node.Value.Value);
        }
        values.ByAge.Remove(node);
        WriteRow("despawn", node.Value, 0);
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
