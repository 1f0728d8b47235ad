// The client as a game sees it.
#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Kerf
{
    /// <summary>Where a client stands with its server.</summary>
    public enum ClientStatus
    {
        /// <summary>It has had no welcome yet. Requests wait.</summary>
        Connecting,

        /// <summary>It is admitted.</summary>
        Connected,

        /// <summary>
        /// It has lost its connection, and is trying to come back. The picture stays, and requests wait.
        /// </summary>
        Reconnecting,

        /// <summary>It has ended for good, and keeps its last picture.</summary>
        Closed,
    }

    /// <summary>
    /// A connection to one room of a Kerf server. Call <see cref="Poll"/> in each frame, and use the client from that
    /// thread alone. Events are raised, and tasks completed, inside that call.
    /// </summary>
    public sealed class KerfClient : IDisposable
    {
        private readonly Notices _notices = new();
        private readonly Platform _platform;
        private readonly Feed _feed;
        private readonly Session _session;
        private Walker? _walker;
        private bool _delivering;

        /// <summary>Starts to connect, and returns at once. Requests may follow straight away.</summary>
        /// <param name="address">Such as <c>"localhost:7777"</c>.</param>
        /// <param name="axes">The conventions of all that the game gives to this client, and gets from it.</param>
        /// <param name="options">Its room, token and limits.</param>
        public KerfClient(ServerAddress address, Axes axes, ClientOptions? options = null)
            : this(address, axes, options, new Platform())
        {
        }

        internal KerfClient(ServerAddress address, Axes axes, ClientOptions? options, Platform platform)
        {
            if (axes is < Axes.Server or > Axes.Godot) throw new ArgumentOutOfRangeException(nameof(axes));
            options = (options ?? new ClientOptions()).CheckedCopy();
            (Axes, _platform, _feed) = (axes, platform, new Feed(axes, options, _notices));
            _session = new Session(address ?? throw new ArgumentNullException(nameof(address)), axes, options, platform,
                _feed, _notices);
            if (options.Subscription != null) Send(options.Subscription);
            _session.Dial();
        }

        /// <summary>It has connected, lost its connection or closed. <see cref="Error"/> says why.</summary>
        public event Action<ClientStatus>? StatusChanged
        {
            add => _session.StatusChanged += value;
            remove => _session.StatusChanged -= value;
        }

        /// <summary>The server has refused a request for whose reply no task waits. The world is unchanged.</summary>
        public event Action<KerfException>? Refused
        {
            add => _session.Refused += value;
            remove => _session.Refused -= value;
        }

        /// <summary>As it was made with.</summary>
        public Axes Axes { get; }

        /// <summary>What to draw.</summary>
        public KerfWorld World => _feed.World;

        /// <summary>The server's tick, speed and pause, and the round trip.</summary>
        public ServerClock Clock => _feed.Clock;

        /// <summary>As of the last poll.</summary>
        public ClientStatus Status => _session.Status;

        /// <summary>Why it is reconnecting, or has closed.</summary>
        public KerfException? Error => _session.Error;

        /// <summary>The latest, with the client's role, character and limits; or null before the first.</summary>
        public WelcomeMessage? Welcome => _session.Welcome;

        /// <summary>
        /// As it was given: in a fleet, the room may be elsewhere. Setting it says where the next attempt goes.
        /// </summary>
        public ServerAddress Address
        {
            get => _session.Address;
            set => _session.Address = value ?? throw new ArgumentNullException(nameof(value));
        }

        /// <summary>
        /// What the next attempt shows. Keep it fresh, or a client can't come back once it has expired.
        /// </summary>
        public string? Token
        {
            get => _session.Token;
            set => _session.Token = value;
        }

        /// <summary>Over all its connections.</summary>
        public long BytesReceived => _session.BytesReceived;

        /// <summary>Over all its connections.</summary>
        public long BytesSent => _session.BytesSent;

        /// <summary>How many it has had.</summary>
        public long Snapshots => _feed.Snapshots;

        /// <summary>How many events the server has left out because the game polled too seldom.</summary>
        public long MissedEvents => _feed.MissedEvents;

        /// <summary>
        /// Takes in what has arrived, moves the picture to the present, and raises events. It never waits, and throws
        /// only what a handler does; the other events then come in the next poll.
        /// </summary>
        public void Poll()
        {
            if (_delivering)
                throw new InvalidOperationException("A client can't be polled from one of its own handlers or tasks");
            _session.Poll();
            _feed.Show(_platform.Now());
            _walker?.Poll();
            Deliver();
        }

        /// <summary>
        /// Sends any request or command, which is applied once even if the connection drops. The message is copied, so
        /// one that is used again makes no garbage. A refusal raises <see cref="Refused"/>.
        /// </summary>
        /// <exception cref="KerfException">
        /// If it can't be written, too many are unanswered, or the client is closed.
        /// </exception>
        public void Send(ClientMessage message) =>
            _session.Request(message ?? throw new ArgumentNullException(nameof(message)), null);

        /// <summary>
        /// The same, with a task for its reply, which fails with a <see cref="KerfException"/> if it is refused.
        /// </summary>
        public Task<OkMessage> RequestAsync(ClientMessage message) => message is GetStateRequest
            ? throw new ArgumentException($"The reply to this is a state: use {nameof(GetStateAsync)}", nameof(message))
            : Ask<OkMessage>(message ?? throw new ArgumentNullException(nameof(message)));

        /// <summary>Asks for all that snapshots leave out, such as velocities, volumes and joints' forces.</summary>
        public Task<StateMessage> GetStateAsync(bool meshes = false) =>
            Ask<StateMessage>(new GetStateRequest { Meshes = meshes });

        /// <summary>
        /// Listens for one kind of the server's events, or with <see cref="KerfEvent"/> for all, until the result is
        /// disposed.
        /// </summary>
        /// <param name="handler">It may keep the event.</param>
        /// <param name="atOnce">
        /// Whether to hear of each as it arrives, rather than when the picture shows it and has its pieces.
        /// </param>
        public IDisposable On<T>(Action<T> handler, bool atOnce = false) where T : KerfEvent =>
            _feed.Events.Listen(handler ?? throw new ArgumentNullException(nameof(handler)), atOnce);

        /// <summary>Starts to walk and predict a character, in place of any other. It need not exist yet.</summary>
        /// <param name="character">By default, the player's own.</param>
        /// <exception cref="KerfException">If the native prediction library can't be loaded.</exception>
        public Walker Predict(Target? character = null)
        {
            _walker?.Dispose();
            return _walker = new Walker(character, Axes, _session, _feed, _platform.Now);
        }

        /// <summary>Leaves the connection, and comes back at once as the same client.</summary>
        public void Reconnect() => _session.Reconnect();

        /// <summary>For tools, not games: polls and sleeps until something holds.</summary>
        /// <exception cref="KerfException">If the client closes first, or the time runs out.</exception>
        public void PollUntil(Func<bool> done, double seconds = 30)
        {
            for (double deadline = _platform.Now() + seconds; ; Thread.Sleep(1))
            {
                Poll();
                if (done()) return;
                if (Status == ClientStatus.Closed)
                    throw new KerfException(Error!.Code, Error.Message, Error.Place, Error);
                if (_platform.Now() > deadline)
                    throw new KerfException("timed_out", $"What was awaited has not happened in {seconds} s");
            }
        }

        /// <summary>For tools, not games: polls until a reply has come, and gives it or throws its refusal.</summary>
        public T Wait<T>(Task<T> reply, double seconds = 30)
        {
            PollUntil(() => reply.IsCompleted, seconds);
            return reply.GetAwaiter().GetResult();
        }

        /// <summary>
        /// Gives up the client's place, and fails its tasks. It waits up to 0.1 s for its goodbye to leave.
        /// </summary>
        public void Dispose()
        {
            _session.Close();
            _walker?.Dispose();
            if (!_delivering) Deliver();
        }

        private Task<T> Ask<T>(ClientMessage message) where T : ServerMessage
        {
            var waiter = new Waiter<T>();
            _session.Request(message, waiter);
            return waiter.Task;
        }

        private void Deliver()
        {
            _delivering = true;
            try
            {
                _notices.Deliver();
            }
            finally
            {
                _delivering = false;
            }
        }

        private sealed class Waiter<T> : TaskCompletionSource<T>, IWaiter where T : ServerMessage
        {
            public void Succeed(ServerMessage? reply)
            {
                if (reply is T expected) SetResult(expected);
                else Fail(KerfException.Corrupt("a reply is of the wrong type"));
            }

            public void Fail(KerfException cause) => SetException(cause);
        }
    }
}
