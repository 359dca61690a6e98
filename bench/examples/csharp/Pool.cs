using System.Collections.Generic;

namespace BulletHell;

// Keeps objects for reuse. It makes a new one when it is empty, and counts that as a miss.
sealed class Pool<T> where T : new()
{
    readonly Stack<T> idle;

    public int Misses { get; private set; }

    public Pool(int size)
    {
        idle = new Stack<T>(size);
        for (int i = 0; i < size; i++)
            idle.Push(new T());
    }

    public T Get()
    {
        if (idle.TryPop(out T item))
            return item;
        Misses++;
        return new T();
    }

    public void Return(T item) => idle.Push(item);
}
