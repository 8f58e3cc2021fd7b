"""Right solutions, written as a student might and otherwise than the checkers' own. Tests edit their text."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy


def fgsm(model, x, y, eps, target=None):
    x.requires_grad = True
    loss = cross_entropy(model(x), y) if target is None else -cross_entropy(model(x), target)
    loss.backward()
    return torch.clip(x + eps * x.grad.sign(), 0, 1)


def pgd(model, x, y, eps, steps, step_size, target=None):
    delta = torch.zeros_like(x, requires_grad=True)
    for _ in range(steps):
        log_p = model(x + delta).log_softmax(1)
        goal = -log_p[range(len(x)), y] if target is None else log_p[range(len(x)), target]
        goal.sum().backward()
        moved = delta.data + step_size * delta.grad.sign()
        moved = moved.clamp(-eps, eps)
        delta.data = (x + moved).clamp(0, 1) - x
        delta.grad.zero_()
    return (x + delta.detach()).clamp(0, 1)


def huber(X, y, eta):
    v = np.ones(len(y))
    for _ in range(51):
        w = np.linalg.solve(X.T @ (v[:, None] * X), X.T @ (v * y))
        r = np.abs(y - X @ w)
        v = eta / np.maximum(r, eta)
    return list(w)


def worst_case(X, y, w, lam):
    miss = X @ w - y
    u = miss / np.sqrt(miss @ miss) if miss.any() else np.ones(len(y)) / np.sqrt(len(y))
    signs = np.where(w >= 0, 1, -1)
    return np.column_stack([lam * sign * u for sign in signs])


def transform(a):
    return np.arctan(2 * a - 1)


def flipped_loss(f, scores, p):
    total = 0
    for D in scores:
        total += np.average([f(1 - D), f(D)], weights=[1 - p, p])
    return total / len(scores)


def select(ucb, lcb, balls):
    candidate = max(range(len(balls)), key=lambda i: ucb[balls[i]].min())
    query = min(balls[candidate], key=lambda j: lcb[j])
    return candidate, query
