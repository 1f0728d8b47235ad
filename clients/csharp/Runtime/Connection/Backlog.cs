// Requests that await their replies, and the subscription in force: all that must be sent again on a new connection.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal enum RequestKind
    {
        Other,
        Subscription,
        Interest,
    }

    /// <summary>Who waits for a reply.</summary>
    internal interface IWaiter
    {
        void Succeed(ServerMessage? reply);

        void Fail(KerfException cause);
    }

    internal sealed class Backlog
    {
        private const int MostRequests = 65536, MostBytes = 64 << 20;
        private const int MostSpare = 1024, UsualBytes = 256, MostSpareBytes = 4096;

        private readonly LinkedList<Entry> _waiting = new();
        private readonly Dictionary<long, LinkedListNode<Entry>> _byNumber = new();
        private readonly Stack<LinkedListNode<Entry>> _spare = new();
        private readonly Entry _subscription = new(), _interest = new();
        private int _bytes;

        public void Add(long number, ReadOnlySpan<byte> frame, RequestKind kind, IWaiter? waiter)
        {
            if (_waiting.Count == MostRequests || frame.Length > MostBytes - _bytes)
                throw new KerfException("too_large",
                    $"At most {MostRequests} requests, or {MostBytes >> 20} MiB of them, may await their replies");
            LinkedListNode<Entry> node = _spare.Count > 0 ? _spare.Pop() : new LinkedListNode<Entry>(new Entry());
            node.Value.Set(number, frame, kind, waiter);
            _waiting.AddLast(node);
            _byNumber[number] = node;
            _bytes += frame.Length;
        }

        /// <summary>So that a game which moves its interest in each frame piles nothing up while it is away.</summary>
        public void ForgetLastInterest()
        {
            LinkedListNode<Entry>? node = _waiting.Last;
            while (node != null && node.Value.Kind == RequestKind.Other) node = node.Previous;
            if (node?.Value is { Kind: RequestKind.Interest, Waiter: null }) Answer(node.Value.Number, false);
        }

        /// <summary>Gives who waits for it, if any does.</summary>
        public IWaiter? Answer(long number, bool accepted)
        {
            if (!_byNumber.Remove(number, out LinkedListNode<Entry>? node)) return null;
            (Entry entry, IWaiter? waiter) = (node.Value, node.Value.Waiter);
            if (accepted && entry.Kind == RequestKind.Subscription) _interest.Frame.Clear();
            if (accepted && entry.Kind != RequestKind.Other)
                (entry.Kind == RequestKind.Interest ? _interest : _subscription)
                    .Set(number, entry.Frame.Span, entry.Kind, null);
            _waiting.Remove(node);
            _bytes -= entry.Frame.Count;
            entry.Waiter = null;
            if (_spare.Count < MostSpare && entry.Frame.Bytes.Length <= MostSpareBytes) _spare.Push(node);
            return waiter;
        }

        public bool IsAwaited(long number) => _byNumber.GetValueOrDefault(number)?.Value.Waiter != null;

        /// <summary>Gives the number of bytes.</summary>
        public int SendAll(ILink link)
        {
            link.Send(_subscription.Frame.Span);
            link.Send(_interest.Frame.Span);
            foreach (Entry entry in _waiting) link.Send(entry.Frame.Span);
            return _subscription.Frame.Count + _interest.Frame.Count + _bytes;
        }

        /// <summary>
        /// With <paramref name="keepWatching"/>, subscriptions and interests stay: they suit a new client too.
        /// </summary>
        public void FailAll(KerfException cause, Notices notices, bool keepWatching)
        {
            foreach (Entry entry in new List<Entry>(_waiting))
                if ((!keepWatching || entry.Kind == RequestKind.Other) && Answer(entry.Number, false) is IWaiter waiter)
                    notices.Post(waiter.Fail, cause);
        }

        private sealed class Entry
        {
            public ByteBuffer Frame { get; } = new(UsualBytes);

            public long Number { get; private set; }

            public RequestKind Kind { get; private set; }

            public IWaiter? Waiter { get; set; }

            public void Set(long number, ReadOnlySpan<byte> frame, RequestKind kind, IWaiter? waiter)
            {
                (Number, Kind, Waiter) = (number, kind, waiter);
                Frame.Clear();
                Frame.Append(frame);
            }
        }
    }
}
