using UnityEngine;
using Wayfare.Unity;

[RequireComponent(typeof(WayfareAgent))]
public class Guard : MonoBehaviour
{
    public Transform player;

    void Update() => GetComponent<WayfareAgent>().SetDestination(player.position);
}
