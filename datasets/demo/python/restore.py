import pickle


def restore(connection):
    return pickle.loads(connection.recv(4096))
