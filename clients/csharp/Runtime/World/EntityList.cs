// The entities of one kind in the picture.
#nullable enable
using System.Collections;
using System.Collections.Generic;

namespace Kerf
{
    /// <summary>Entities in no order. Walking and searching it make no garbage.</summary>
    /// <typeparam name="T">Their kind.</typeparam>
    public sealed class EntityList<T> : IReadOnlyList<T> where T : Entity
    {
        private readonly List<T> _items = new();
        private readonly Dictionary<long, T> _byId = new();

        internal EntityList()
        {
        }

        /// <inheritdoc/>
        public int Count => _items.Count;

        /// <inheritdoc/>
        public T this[int index] => _items[index];

        /// <summary>By id, at once, or by name, with a search. Gives null if the picture has none.</summary>
        public T? Find(Target target)
        {
            if (target.Name == null) return _byId.GetValueOrDefault(target.Id);
            foreach (T item in _items)
                if (item.Name == target.Name) return item;
            return null;
        }

        /// <summary>For <c>foreach</c>.</summary>
        public List<T>.Enumerator GetEnumerator() => _items.GetEnumerator();

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal void Set(T item, bool present)
        {
            if (present)
            {
                item.Slot = _items.Count;
                _items.Add(item);
                _byId[item.Id] = item;
                return;
            }
            T last = _items[^1];
            (_items[item.Slot], last.Slot) = (last, item.Slot);
            _items.RemoveAt(_items.Count - 1);
            _byId.Remove(item.Id);
            item.Slot = -1;
        }
    }
}
