"""Write from facts in the approved wording of a house style."""
