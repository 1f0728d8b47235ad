// A client's place on a server: saying hello, requests and their replies, pings, and coming back after a drop.
#nullable enable
using System;

namespace Kerf
{
    internal sealed class Session
    {
        private const uint Protocol = 1;
        private const long PingNumber = 1, FirstMoveNumber = 1L << 48;
        private const double LongestPingInterval = 2;

        private readonly Axes _axes;
        private readonly ClientOptions _options;
        private readonly Platform _platform;
        private readonly Feed _feed;
        private readonly Notices _notices;
        private readonly MessageReader _reader;
        private readonly MessageWriter _writer;
        private readonly Backlog _backlog = new();
        private readonly PingRequest _ping = new();
        private readonly Random _random = new(Guid.NewGuid().GetHashCode());
        private Route _route;
        private ILink? _link;
        private Inbox? _inbox;
        private string? _resume;
        private long _lastNumber = PingNumber, _heardBytes;
        private double _deadline, _lastChance, _lastPing, _silentSince;
        private int _pings;

        public Session(ServerAddress address, Axes axes, ClientOptions options, Platform platform, Feed feed,
            Notices notices)
        {
            (_route, Token, _axes, _options, _platform, _feed, _notices) =
                (new Route(address), options.Token, axes, options, platform, feed, notices);
            _lastChance = platform.Now() + Math.Max(options.ConnectTimeout, options.ReconnectTimeout);
            (_reader, _writer) = (new MessageReader(axes, options.MaxWorldBytes), new MessageWriter(axes));
        }

        public event Action<ClientStatus>? StatusChanged;

        public event Action<KerfException>? Refused;

        /// <summary>It is told the move's sequence number at once.</summary>
        public Action<uint>? MoveRefused { get; set; }

        public ServerAddress Address
        {
            get => _route.Home;
            set => _route = new Route(value);
        }

        public string? Token { get; set; }

        public ClientStatus Status { get; private set; }

        public KerfException? Error { get; private set; }

        public WelcomeMessage? Welcome { get; private set; }

        public long BytesReceived { get; private set; }

        public long BytesSent { get; private set; }

        public void Poll()
        {
            if (Status == ClientStatus.Closed) return;
            try
            {
                if (_link == null && _platform.Now() >= _deadline) Dial();
                if (_link is not ILink link) return;
                KerfException? failure = link.Failure;
                Batch batch = _inbox!.Take();
                foreach (Arrival arrival in batch.Arrivals)
                {
                    _reader.Start(new ArraySegment<byte>(batch.Bytes.Bytes, arrival.Offset, arrival.Size));
                    Take(_reader.FindText("type") ?? throw KerfException.Corrupt("a message has no type"), arrival);
                    if (_link != link) return;
                }
                KeepTime(_platform.Now());
                if (failure != null) Lapse(failure);
            }
            catch (KerfException cause)
            {
                Lapse(cause, answered: cause.Code == "unavailable");
            }
        }

        /// <summary>It is applied once and answered once, whatever becomes of the connection.</summary>
        public void Request(ClientMessage message, IWaiter? waiter)
        {
            if (Status == ClientStatus.Closed)
                throw new KerfException("closed", $"The client is closed: {Error!.Message}", null, Error);
            if (message is HelloRequest or GoodbyeRequest)
                throw new KerfException("invalid", "The client says hello and goodbye by itself");
            if (message is SubscribeRequest { Encoding: SubscribeEncoding.Plain })
                throw new KerfException("unsupported", "This client takes only packed snapshots", "encoding");
            RequestKind kind = message is SubscribeRequest ? RequestKind.Subscription
                : message is SetInterestRequest ? RequestKind.Interest
                : RequestKind.Other;
            ReadOnlySpan<byte> frame = _writer.Frame(message, ++_lastNumber, _lastNumber);
            if (kind == RequestKind.Interest && Status != ClientStatus.Connected) _backlog.ForgetLastInterest();
            _backlog.Add(_lastNumber, frame, kind, waiter);
            if (Status == ClientStatus.Connected) Send(frame);
        }

        /// <summary>While it is connected. A move would be stale after a drop, so it is never sent again.</summary>
        public void SendMove(MoveCommand move) => Send(_writer.Frame(move, FirstMoveNumber + (move.Sequence ?? 0), 0));

        public void Reconnect()
        {
            if (Status == ClientStatus.Closed) return;
            HangUp(false);
            _deadline = 0;
            if (Status == ClientStatus.Connecting) return;
            _lastChance = _platform.Now() + _options.ReconnectTimeout;
            SetStatus(ClientStatus.Reconnecting,
                new KerfException("disconnected", "The game asked for a new connection"));
        }

        public void Close()
        {
            if (Status == ClientStatus.Closed) return;
            if (Status == ClientStatus.Connected) Send(_writer.Frame(new GoodbyeRequest(), 0, 0));
            HangUp(Status == ClientStatus.Connected);
            End(new KerfException("closed", "The game closed the client"));
        }

        // ---- Connecting ----

        public void Dial()
        {
            var hello = new HelloRequest
            {
                Protocol = Protocol,
                Room = NullIfEmpty(Welcome?.Room ?? _options.Room),
                Token = NullIfEmpty(Token?.Trim()),
                Role = _options.Role,
                Resume = _resume,
            };
            ReadOnlySpan<byte> frame = _writer.Frame(hello, 0, 0);
            _inbox = new Inbox(_axes, _options, _platform.Now);
            _link = _platform.Dial(_route.Next, _options, _inbox);
            (_deadline, _heardBytes) = (_platform.Now() + _options.ConnectTimeout, 0);
            Send(frame);

            // An engine's inspector has no null.
            static string? NullIfEmpty(string? text) => string.IsNullOrEmpty(text) ? null : text;
        }

        private void TakeGreeting(ServerMessage? greeting, double arrival)
        {
            if (greeting is ErrorMessage error)
            {
                TakeRefusal(error);
                return;
            }
            Welcome = greeting as WelcomeMessage ?? throw KerfException.Corrupt("the reply to hello is no welcome");
            _resume = Welcome.Resume;
            _route.Arrive(Welcome.Nodes, _platform.Now());
            if (Welcome.MaxMessageBytes is > 0 and <= 1 << 29) _writer.MaxRequestBytes = (int)Welcome.MaxMessageBytes;
            (_lastPing, _silentSince, _pings) = (double.NegativeInfinity, double.PositiveInfinity, 0);
            _feed.Welcome(Welcome, arrival);
            SetStatus(ClientStatus.Connected, null);
            BytesSent += _backlog.SendAll(_link!);
        }

        private void TakeRefusal(ErrorMessage error)
        {
            _route.InFleet |= error.Code == "unavailable";
            if (error.Code == "redirect") _route.Redirect(error.Address);
            else if (error is { Code: "not_found", Place: "resume" } && _resume != null && _options.Rejoin)
                StartAnew(new KerfException("forgotten", "The server no longer knows this client"));
            else
            {
                Lapse(ExceptionOf(error), answered: error.Code is "unavailable" or "rate_limited" or "too_large");
                return;
            }
            HangUp(false);
            Dial();
        }

        /// <summary>
        /// Silence counts from a ping, so a game that has not polled for a while doesn't blame the server.
        /// </summary>
        private void KeepTime(double now)
        {
            long heard = _inbox!.BytesReceived;
            if (heard > _heardBytes) _silentSince = double.PositiveInfinity;
            (BytesReceived, _heardBytes) = (BytesReceived + heard - _heardBytes, heard);
            if (Status != ClientStatus.Connected)
            {
                if (now >= _deadline && _link!.Failure == null)
                    throw TimedOut($"has not answered in {_options.ConnectTimeout} s");
                return;
            }
            if (now - _silentSince > _options.SilenceTimeout)
                throw TimedOut($"has been silent for {_options.SilenceTimeout} s");
            double asked = Welcome!.Heartbeat > 0 ? Welcome.Heartbeat : LongestPingInterval;
            if (now - _lastPing < Math.Min(Math.Min(asked, LongestPingInterval), _options.SilenceTimeout / 4)) return;
            Send(_writer.Frame(_ping, PingNumber, 0));
            (_lastPing, _silentSince) = (now, Math.Min(_silentSince, now));
            _pings++;
        }

        private KerfException TimedOut(string how) => new("timed_out", $"{_route.Next} {how}");

        // ---- Messages ----

        private static KerfException ExceptionOf(ErrorMessage error) =>
            new(error.Code ?? "invalid", error.Message ?? "", error.Place);

        private void Take(string type, in Arrival arrival)
        {
            if (Status != ClientStatus.Connected) TakeGreeting(Read(type), arrival.Time);
            else if (type is "ok" or "error" or "state") TakeReply(type, arrival.Time);
            else if (type == "goodbye") TakeGoodbye((GoodbyeMessage)Read(type)!);
            else if (type == "heartbeat") TakeHeartbeat(arrival);
            else _feed.Take(type, _reader, arrival);
        }

        /// <summary>One that names no nodes makes no garbage.</summary>
        private void TakeHeartbeat(in Arrival arrival)
        {
            if (_reader.Seek("nodes")) _route.Learn(((HeartbeatMessage)Read("heartbeat")!).Nodes);
            _feed.Take("heartbeat", _reader, arrival);
        }

        private ServerMessage? Read(string type)
        {
            ServerMessage? message = ServerMessage.Create(type, null);
            _reader.Rewind();
            message?.Read(_reader);
            return message;
        }

        /// <summary>A reply for which none waits is not read, and so makes no garbage.</summary>
        private void TakeReply(string type, double arrival)
        {
            long number = _reader.Seek("req") ? _reader.ReadLong() : 0;
            if (number == PingNumber)
            {
                if (--_pings == 0) _feed.Clock.AddRoundTrip(Math.Max(arrival - _lastPing, 0));
                return;
            }
            if (type == "ok" && _reader.Seek("interval")) _feed.Clock.Interval = Math.Max(_reader.ReadLong(), 1);
            // The server could not read a request as far as its number, so that one would wait for ever.
            if (number == 0 && type == "error") throw ExceptionOf((ErrorMessage)Read(type)!);
            if (number >= FirstMoveNumber && type == "error") MoveRefused?.Invoke(unchecked((uint)number));
            ServerMessage? reply = type == "error" || _backlog.IsAwaited(number) ? Read(type) : null;
            IWaiter? waiter = _backlog.Answer(number, reply is not ErrorMessage);
            if (reply is ErrorMessage error) _notices.Post(waiter != null ? waiter.Fail : Refused, ExceptionOf(error));
            else if (waiter != null) _notices.Post(waiter.Succeed, reply);
        }

        private void TakeGoodbye(GoodbyeMessage goodbye)
        {
            var cause = new KerfException(goodbye.Reason ?? "closed", $"The server said goodbye: {goodbye.Reason}");
            bool rejoins = cause.Code == "restarted" && _options.Rejoin;
            if (rejoins) StartAnew(cause);
            if (cause.Code == "moved") _route.Move(goodbye.Address);
            Lapse(cause, answered: rejoins || cause.Code is "moved" or "timed_out");
        }

        private void Send(ReadOnlySpan<byte> frame)
        {
            _link!.Send(frame);
            BytesSent += frame.Length;
        }

        // ---- Drops ----

        /// <summary>What the old client had asked is not for the new.</summary>
        private void StartAnew(KerfException cause)
        {
            _resume = null;
            _backlog.FailAll(cause, _notices, keepWatching: true);
        }

        /// <summary>Rests before the next attempt, or ends. An answer is one that allows another.</summary>
        private void Lapse(KerfException cause, bool answered = false)
        {
            double now = _platform.Now();
            bool dropped = Status == ClientStatus.Connected, first = Status == ClientStatus.Connecting;
            HangUp(false);
            if (dropped) _lastChance = now + _options.ReconnectTimeout;
            bool passing = answered || cause.Code is "disconnected" or "timed_out";
            // A first connection is tried again only in a fleet, where a room may be between nodes.
            if (!passing || (first && !_route.InFleet) || now >= _lastChance)
            {
                End(cause);
                return;
            }
            double pause = dropped ? _route.Leave(!answered && cause.Code == "timed_out", now) : _route.Retry(answered);
            // Chance keeps a server's clients from all coming back at the same moment.
            _deadline = Math.Min(now + pause * (1 + _random.NextDouble()) / 2, _lastChance);
            SetStatus(first ? ClientStatus.Connecting : ClientStatus.Reconnecting, cause);
        }

        private void HangUp(bool flush)
        {
            _link?.Close(flush);
            (_link, _inbox) = (null, null);
        }

        private void End(KerfException cause)
        {
            SetStatus(ClientStatus.Closed, cause);
            _backlog.FailAll(cause, _notices, keepWatching: false);
        }

        private void SetStatus(ClientStatus status, KerfException? cause)
        {
            if (status != Status) _notices.Post(StatusChanged, status);
            (Status, Error) = (status, cause);
        }
    }
}
