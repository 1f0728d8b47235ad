// Holds the server's events until the picture shows their result, and hands them to those who listen.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class EventQueue
    {
        private const int MostHeld = 65536; // past which the oldest is handed over early

        private readonly Queue<(KerfEvent Event, long Snapshots)> _held = new();
        private readonly Queue<long> _snapshotTicks = new(); // of those that the picture has not reached
        private readonly Dictionary<string, KerfEvent> _samples = new();
        private readonly List<Listener> _listeners = new();
        private readonly KerfWorld _world;
        private readonly Notices _notices;
        private long _snapshots;

        public EventQueue(KerfWorld world, Notices notices) => (_world, _notices) = (world, notices);

        public IDisposable Listen<T>(Action<T> handler, bool atOnce) where T : KerfEvent
        {
            var listener =
                new Listener(_listeners, happened => happened is T, happened => handler((T)happened), atOnce);
            _listeners.Add(listener);
            return listener;
        }

        /// <summary>An event to which none listens is never read, and so makes no garbage.</summary>
        public void Take(MessageReader reader)
        {
            string name = reader.FindText("event") ?? "";
            if (!_samples.TryGetValue(name, out KerfEvent? sample))
            {
                if (ServerMessage.Create("event", name) is not KerfEvent known) return;
                _samples[name] = sample = known;
            }
            if (!IsWanted(sample, true) && !IsWanted(sample, false)) return;
            var happened = (KerfEvent)ServerMessage.Create("event", name)!;
            reader.Rewind();
            happened.Read(reader);
            Post(happened, true);
            if (!IsWanted(sample, false)) return;
            if (_held.Count == MostHeld) Post(_held.Dequeue().Event, false);
            _held.Enqueue((happened, _snapshots));
        }

        public void NoteSnapshot(long tick)
        {
            _snapshots++;
            _snapshotTicks.Enqueue(tick);
        }

        /// <summary>What a jump passes over is not shown.</summary>
        public void Clear()
        {
            _held.Clear();
            _snapshotTicks.Clear();
        }

        /// <summary>In a pause, the picture can't reach the ticks that were stepped after the last snapshot.</summary>
        public void Show(double tick, bool paused)
        {
            while (_snapshotTicks.Count > 0 && _snapshotTicks.Peek() <= tick) _snapshotTicks.Dequeue();
            while (_held.TryPeek(out (KerfEvent Event, long Snapshots) next))
            {
                bool shown = next.Snapshots < _snapshots - _snapshotTicks.Count;
                bool reached = next.Event.Tick <= tick || (paused && _snapshotTicks.Count == 0);
                if (!shown && (!reached || NamesNewEntities(next.Event))) return;
                _held.Dequeue();
                (next.Event as IPiecesEvent)?.Result.Find(((IPiecesEvent)next.Event).PieceIds, _world);
                Post(next.Event, false);
            }
        }

        private static bool NamesNewEntities(KerfEvent happened) =>
            happened is IPiecesEvent or SpawnedEvent or SeveredEvent or JoinedEvent;

        private bool IsWanted(KerfEvent sample, bool atOnce)
        {
            foreach (Listener listener in _listeners)
                if (listener.Wants(sample, atOnce)) return true;
            return false;
        }

        private void Post(KerfEvent happened, bool atOnce)
        {
            foreach (Listener listener in _listeners)
                if (listener.Wants(happened, atOnce)) _notices.Post(listener.Tell, happened);
        }

        private sealed class Listener : IDisposable
        {
            private readonly List<Listener> _others;
            private readonly Predicate<KerfEvent> _accepts;
            private readonly bool _atOnce;
            private Action<KerfEvent>? _handler;

            public Listener(List<Listener> others, Predicate<KerfEvent> accepts, Action<KerfEvent> handler,
                bool atOnce) =>
                (_others, _accepts, _handler, _atOnce) = (others, accepts, handler, atOnce);

            public bool Wants(KerfEvent happened, bool atOnce) => atOnce == _atOnce && _accepts(happened);

            public void Tell(KerfEvent happened) => _handler?.Invoke(happened);

            public void Dispose()
            {
                _handler = null;
                _others.Remove(this);
            }
        }
    }
}
