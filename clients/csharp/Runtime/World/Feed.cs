// Takes what a subscriber is sent to the clock, the mirror and the events, and advances the picture.
#nullable enable
namespace Kerf
{
    internal sealed class Feed
    {
        private readonly SnapshotMessage _snapshot = new();
        private readonly HeartbeatMessage _heartbeat = new();
        private bool _anew, _welcomed;

        public Feed(Axes axes, ClientOptions options, Notices notices)
        {
            World = new KerfWorld(notices);
            Clock = new ServerClock(options.Delay);
            Mirror = new Mirror(axes, World, options.MaxWorldBytes);
            Events = new EventQueue(World, notices);
        }

        public KerfWorld World { get; }

        public ServerClock Clock { get; }

        public Mirror Mirror { get; }

        public EventQueue Events { get; }

        public long Snapshots { get; private set; }

        public long MissedEvents { get; private set; }

        /// <summary>How many snapshots have not followed from the one before, for a jump or a new connection.</summary>
        public long Breaks { get; private set; }

        public void Welcome(WelcomeMessage welcome, double arrival)
        {
            Clock.Start(welcome, arrival);
            Mirror.Restart();
            (_anew, _welcomed) = (_anew || !welcome.Resumed, true);
        }

        /// <summary>Ignores a type that it doesn't know.</summary>
        public void Take(string type, MessageReader reader, in Arrival arrival)
        {
            reader.Rewind();
            switch (type)
            {
                case "snapshot":
                    _snapshot.Read(reader);
                    TakeSnapshot(arrival.Time);
                    break;
                case "heartbeat":
                    _heartbeat.Read(reader);
                    Clock.Set(_heartbeat.Tick, _heartbeat.Paused, _heartbeat.Speed, _heartbeat.Pace, arrival.Time);
                    break;
                case "event":
                    Events.Take(reader);
                    break;
                case "shape":
                    Mirror.Catalog.Add(reader.Seek("id") ? reader.ReadLong() : 0, arrival.Shape!);
                    break;
                default:
                    ServerMessage? message = ServerMessage.Create(type, null);
                    message?.Read(reader);
                    Mirror.Catalog.Take(message, reader.Cost);
                    break;
            }
        }

        public void Show(double now)
        {
            Clock.Advance(now);
            if (!Clock.Started) return;
            World.Show(Clock.Shown);
            Events.Show(Clock.Shown, Clock.Paused);
        }

        private void TakeSnapshot(double arrival)
        {
            bool jumped = _anew || _snapshot.Jumped == true || _snapshot.Tick < Mirror.Tick;
            if (_anew) Mirror.RemoveAll();
            Mirror.Apply(_snapshot, _snapshot.Time ?? _snapshot.Tick / Clock.TickRate, jumped, Clock.Horizon);
            if (jumped && Clock.Started)
            {
                Events.Clear();
                World.Jump();
            }
            Clock.Hear(_snapshot.Tick, _snapshot.TimeScale ?? 1, jumped, arrival);
            Events.NoteSnapshot(_snapshot.Tick);
            MissedEvents += _snapshot.Missed?.Events ?? 0;
            Snapshots++;
            if (jumped || _welcomed) Breaks++;
            _anew = _welcomed = false;
        }
    }
}
